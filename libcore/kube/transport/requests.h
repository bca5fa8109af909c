/* What can be asked of an API server, and the results. kube/api.h sends them. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "doc/masking/secrets.h"
#include "doc/object.h"

enum sv_permit {
	SV_PERMIT_READ,
	SV_PERMIT_DRY_RUN,
	SV_PERMIT_WRITE,
};

struct sv_recorder;

struct sv_api_options {
	enum sv_permit permit; /* anything beyond it is refused before it is sent */
	long timeout_ms;       /* for a server that stays silent; 0 is the default */
	/* If not empty, the only namespaces to read. Others, and all at once, are SV_NO_ACCESS. */
	const json_t *namespaces;
	const atomic_bool *cancelled;
	struct sv_secrets *secrets; /* gains the credentials that are met; NULL masks nothing */
	int verbosity;              /* as kubectl's -v */
	/* Called on the connection's thread. Level 0 is a server's warning. */
	void (*log)(void *context, int level, const char *line);
	void *log_context;
	/* Names the cluster in logs and snapshots: "management" or "clusters/TYPE/NS/NAME". */
	const char *member;
	struct sv_recorder *recorder; /* or NULL */
};

struct sv_kind {
	const char *api_version;
	const char *group;
	const char *kind;
	const char *resource; /* the plural in URLs */
	bool namespaced;
	bool listable;
};

struct sv_kinds {
	const struct sv_kind *kinds; /* each group and kind once, in its best version */
	size_t count;
	const json_t *unknown; /* {group version: why its discovery failed} */
};

/* A listed object that is still the server's text, which is a tenth of the size of its tree. */
struct sv_packed {
	const char *namespace;
	const char *name;
	const char *text;
	size_t length;
};

/* The object, with its true apiVersion and kind, for reading only. */
json_t *sv_packed_parse(const struct sv_kind *kind, const char *text, size_t length,
			struct sv_error *err);

struct sv_list {
	const char *api_version; /* as for sv_api_kind_peek() */
	const char *kind;
	const char *namespace; /* NULL or "": all */
	const char *label_selector;
	const char *field_selector;
	bool metadata_only;
	bool skip_managed_fields;
	bool outline_managed_fields; /* only sv_object_writes() reads them, so less will do */
	/*
	 * Gets each object as it arrives, with its true apiVersion and kind, and may keep a
	 * reference. When NULL the objects collect in `items`.
	 */
	void (*each)(void *context, json_t *object);
	/* If set, gets the objects unparsed, in place of `each`, where the transport has text. */
	void (*each_packed)(void *context, const struct sv_packed *object);
	void *context;

	/* Results. After an error the objects seen are not all there is. */
	json_t *items;
	char *resource_version;
	struct sv_error error;
};

enum sv_verb {
	SV_GET,
	SV_CREATE,
	SV_REPLACE,
	SV_APPLY, /* server-side, forced */
	SV_JSON_PATCH,
	SV_MERGE_PATCH,
	SV_DELETE, /* `body` is DeleteOptions */
};

struct sv_call {
	enum sv_verb verb;
	struct sv_ref ref; /* an empty or unsafe name is refused */
	const char *subresource;
	const json_t *body;
	const char *field_manager;
	bool dry_run;
	bool metadata_only;
	/* The body may hold a Secret's values, so errors and warnings must not quote it. */
	bool confidential;

	/* Results. */
	int status;
	json_t *reply; /* the object, or after an error the server's Status, if any */
	struct sv_error error;
};

/* Registers the credentials of the URLs in a spec or a stamp, as is done for each object read. */
void sv_api_register_credentials(struct sv_secrets *secrets, const json_t *object);

/* A list or call that the rules allow, with its kind resolved. */
struct sv_listing {
	struct sv_api *api;
	struct sv_list *list;
	const struct sv_kind *kind;
	const char *namespace; /* "" for all, and for a cluster-wide kind */
	bool skip_managed_fields;
	bool packed; /* whether the list's each_packed may be used */
};

struct sv_calling {
	struct sv_call *call;
	const struct sv_kind *kind;
	const char *namespace;
};
