#include "report/redact/tainted.h"

#include "base/text.h"
#include "desired/vocabulary.h"

/* The keys of the labels and annotations, at any depth, that scrubbing has changed or dropped. */
static void add_changed_keys(json_t *keys, const json_t *value, const json_t *scrubbed)
{
	sv_json_each_member(key, member, value) {
		if (!sv_one_of(key, "labels", "annotations")) {
			add_changed_keys(keys, member, sv_at(scrubbed, key));
			continue;
		}
		sv_json_each_member(name, text, member)
			if (!sv_json_equal(text, sv_at(scrubbed, key, name)))
				json_object_set_new(keys, name, json_true());
	}
}

static void note(json_t *tainted, const char *namespace, const json_t *document,
		 const json_t *scrubbed)
{
	json_t *kinds = sv_json_ensure_object_peek(sv_json_ensure_object_peek(tainted, namespace),
						   sv_object_name(document));
	add_changed_keys(sv_json_ensure_object_peek(kinds, sv_object_kind(document)), document,
			 scrubbed);
}

static void keep_identity(json_t *scrubbed, const json_t *document)
{
	json_t *metadata = sv_at(scrubbed, "metadata");
	json_object_set(metadata, "name", sv_at(document, "metadata", "name"));
	json_object_set(metadata, "namespace", sv_at(document, "metadata", "namespace"));
}

void sv_tainted_scrub(json_t *tainted, json_t *documents, const struct sv_release *release,
		      const json_t *rendered_words)
{
	json_auto_t *stored_words = sv_words_of_release(release);
	const struct sv_vocabulary vocabulary = {stored_words, rendered_words};
	for (size_t i = 0; i < json_array_size(documents); i++) {
		const json_t *document = json_array_get(documents, i);
		json_auto_t *scrubbed = sv_vocabulary_scrub(vocabulary, document, NULL);
		keep_identity(scrubbed, document);
		if (sv_json_equal(document, scrubbed))
			continue;
		/* A manifest does not tell whether its object has a namespace. */
		note(tainted, sv_or(sv_object_namespace(document), release->namespace), document,
		     scrubbed);
		note(tainted, "", document, scrubbed);
		json_array_set(documents, i, scrubbed);
	}
}

/* A ReplicaSet is named after its Deployment, and a Job after its CronJob. */
static const json_t *maker_keys_peek(const json_t *names, const json_t *object)
{
	const json_t *owner = json_array_get(sv_at(object, "metadata", "ownerReferences"), 0);
	const char *name = sv_text_at(owner, "name"), *kind = sv_object_kind(owner);
	const char *suffix = strrchr(name, '-');
	if (sv_at(names, name, kind) || !suffix || !sv_one_of(kind, "ReplicaSet", "Job"))
		return sv_at(names, name, kind);
	return sv_at(json_object_getn(names, name, (size_t)(suffix - name)),
		     sv_equal(kind, "Job") ? "CronJob" : "Deployment");
}

bool sv_tainted_strip(const json_t *tainted, json_t *object)
{
	const json_t *names = sv_at(tainted, sv_object_namespace(object));
	const json_t *keys = sv_at(names, sv_object_name(object), sv_object_kind(object));
	keys = keys ? keys : maker_keys_peek(names, object);
	if (!keys)
		return false;
	json_t *metadata = sv_at(object, "metadata");
	sv_json_each_member(key, present, keys) {
		json_object_del(sv_at(metadata, "labels"), key);
		json_object_del(sv_at(metadata, "annotations"), key);
	}
	/* They spell out every key. */
	json_object_del(metadata, "managedFields");
	return true;
}

bool sv_tainted_concerns(const json_t *tainted, const json_t *event)
{
	const json_t *names = sv_at(tainted, sv_text_at(event, "involvedObject", "namespace"));
	const char *name = sv_text_at(event, "involvedObject", "name");
	/* Its pods may be gone, but are named after it. */
	for (const char *end = name; (end = strchr(end, '-')); end++)
		if (json_object_getn(names, name, (size_t)(end - name)))
			return true;
	return sv_at(names, name);
}
