#include "desired/helm/relay/lookups.h"

#include "base/encoding.h"
#include "doc/managed_fields.h"
#include "kube/transport/read.h"

#define MOST_LOOKUPS 1000
#define PEM_IN_BASE64 "LS0tLS1CRUdJTi"

struct sv_lookups *sv_lookups_new_peek(struct sv_pass *pass,
				       const struct sv_wanted_release *release)
{
	struct sv_lookups *lookups = sv_pass_keep(pass, sv_alloc(1, sizeof(*lookups)));
	bool masks = pass->renderer->options.secrets != NULL;
	*lookups = (struct sv_lookups){pass->target->api,
				       release->name,
				       sv_pass_keep_json(pass, json_object()),
				       masks,
				       masks && release->origin->secret,
				       sv_pass_keep_json(pass, json_array())};
	return lookups;
}

static bool holds_secrets(const json_t *object)
{
	return sv_kind_holds_secrets(sv_object_kind(object)) ||
	       sv_equal(sv_object_annotation(object, SV_KEY("reference-kind")), "Secret");
}

static bool is_own(const struct sv_lookups *lookups, const json_t *object)
{
	return sv_equal(lookups->release,
			sv_object_annotation(object, "meta.helm.sh/release-name"));
}

bool sv_lookups_found_foreign_secret(const struct sv_lookups *lookups)
{
	sv_json_each(secret, lookups->secrets)
		if (!is_own(lookups, secret))
			return true;
	return false;
}

static bool lacks_a_value(const json_t *secret)
{
	sv_json_each_member(key, value, sv_at(secret, "data"))
		if (json_is_string(value) && !json_string_length(value))
			return true;
	return !json_object_size(sv_at(secret, "data"));
}

static json_t *read_objects(struct sv_api *api, struct sv_ref ref, struct sv_error *err)
{
	if (*ref.name) {
		json_t *object = sv_api_get(api, ref, err);
		return object ? json_pack("[o]", object) : NULL;
	}
	sv_auto(sv_list_clear) struct sv_list list = {ref.api_version, ref.kind, ref.namespace};
	if (sv_api_list(api, &list, 1))
		return json_incref(list.items);
	sv_error_copy(err, &list.error);
	/* It comes with the chart's crds/, so there is none of it yet. */
	return err->code == SV_NOT_SERVED ? json_array() : NULL;
}

/* A snapshot keeps a Secret's metadata, whose managedFields still name its keys. */
static json_t *read_withheld_secret(struct sv_api *api, struct sv_ref ref)
{
	sv_auto(sv_call_clear) struct sv_call call = {SV_GET, ref, .metadata_only = true};
	if (!*ref.name || !sv_equal(ref.kind, "Secret") || !sv_api_call(api, &call, 1) ||
	    !sv_object_tracks_writers(call.reply))
		return NULL;
	json_t *data = sv_json_ensure_object_peek(call.reply, "data");
	sv_json_each(entry, sv_at(call.reply, "metadata", "managedFields")) {
		static const char *const maps[] = {"f:data", "f:stringData"};
		for (size_t i = 0; i < SV_COUNT(maps); i++) {
			sv_json_each_member(key, node, sv_at(entry, "fieldsV1", maps[i]))
				if (sv_starts(key, "f:"))
					json_object_set_new(data, key + strlen("f:"), json_null());
		}
	}
	return json_pack("[O]", call.reply);
}

static void explain_refusal(const struct sv_lookups *lookups, struct sv_ref ref,
			    struct sv_error *err)
{
	sv_auto_free char *what = sv_ref_describe(ref);
	if (lookups->discreet)
		sv_error_set(
			err, err->code,
			"the chart looks up a %s, which cannot be read (%s); its name may come "
			"from a Secret, and --show-secrets shows it",
			ref.kind, sv_code_reason_peek(err->code));
	else if (*ref.name)
		sv_error_wrap(err, "the chart looks up %s", what);
	else
		sv_error_wrap(err, "the chart looks up every %s", ref.kind);
}

/* {"objects": [...], "withheld": whether their values are null}, {"error": ...}, or {} if absent.
 */
static json_t *read_answer(struct sv_lookups *lookups, struct sv_ref ref)
{
	sv_auto_error err = {0};
	sv_api_set_discreet(lookups->api, lookups->discreet);
	json_t *objects = read_objects(lookups->api, ref, &err);
	json_t *withheld =
		err.code == SV_NOT_IN_SNAPSHOT ? read_withheld_secret(lookups->api, ref) : NULL;
	sv_api_set_discreet(lookups->api, false);
	if (objects || withheld)
		return json_pack("{so sb}", "objects", objects ? objects : withheld, "withheld",
				 withheld != NULL);
	if (sv_error_is_absence(&err) || err.code == SV_INVALID)
		return json_object();
	explain_refusal(lookups, ref, &err);
	return json_pack("{so}", "error", sv_read_error_to_json(&err));
}

static char *key_of(struct sv_ref ref)
{
	return sv_format("%s %s %s/%s", ref.api_version, ref.kind, ref.namespace, ref.name);
}

bool sv_lookups_found(const struct sv_lookups *lookups, struct sv_ref ref)
{
	sv_auto_free char *key = key_of(ref);
	return sv_at(lookups->answers, key, "objects") != NULL;
}

static const json_t *answer_peek(struct sv_lookup_view view, struct sv_ref ref)
{
	struct sv_lookups *lookups = view.lookups;
	sv_auto_free char *key = key_of(ref);
	json_t *answer = sv_at(lookups->answers, key);
	if (answer || view.decoy)
		return answer;
	answer = read_answer(lookups, ref);
	json_object_set_new(lookups->answers, key, answer);
	const json_t *first = json_array_get(sv_at(answer, "objects"), 0);
	if (sv_equal(ref.kind, "Secret"))
		lookups->lost_secret |= *ref.name ? lacks_a_value(first) : !first;
	lookups->guessed |= sv_true_at(answer, "withheld");
	sv_json_each(object, sv_at(answer, "objects"))
		if (holds_secrets(object))
			json_array_append(lookups->secrets, object);
	lookups->discreet |= lookups->masks && json_array_size(lookups->secrets);
	return answer;
}

/* They differ from trial to trial, so that whatever is made of them shows as unknown. */
static void fill_in(json_t *secret, unsigned trial)
{
	json_t *data = sv_at(secret, "data");
	unsigned count = 0;
	sv_json_each_member(key, value, data) {
		sv_auto_free char *text =
			sv_format("%c%0*u", 'u' + trial, 11 + (int)trial, ++count);
		sv_auto_free char *encoded = sv_base64_encode(text, strlen(text));
		json_object_set_new(data, key, json_string(encoded));
	}
}

static json_t *as_seen(struct sv_lookup_view view, const json_t *answer, const json_t *object)
{
	json_auto_t *copy = json_deep_copy(object);
	if (sv_true_at(answer, "withheld"))
		fill_in(copy, view.trial);
	return view.decoy && holds_secrets(copy) ? sv_disguise_object(copy, view.disguise)
						 : json_incref(copy);
}

static bool may_hold_certificate(const json_t *secret)
{
	sv_json_each_member(key, value, sv_at(secret, "data"))
		if (sv_starts(sv_json_text_peek(value), PEM_IN_BASE64) ||
		    (json_is_null(value) &&
		     (sv_ends(key, ".crt") || sv_ends(key, ".key") || sv_ends(key, ".pem"))))
			return true;
	return false;
}

static bool is_hidden(struct sv_lookup_view view, const json_t *answer, const json_t *object)
{
	/* The release's other objects may hold what a Secret once gave it, which no decoy may see.
	 */
	if (is_own(view.lookups, object) && (view.afresh || (view.decoy && !holds_secrets(object))))
		return true;
	/* No stand-in passes for a certificate, so a second try lets the chart make its own. */
	bool second_try = (view.decoy && view.disguise == SV_DISGUISE_COMPOUND) ||
			  (view.lookups->hides_withheld && sv_true_at(answer, "withheld"));
	return second_try && sv_object_is_secret(object) && may_hold_certificate(object);
}

json_t *sv_lookups_answer(struct sv_lookup_view view, struct sv_ref ref, struct sv_error *err)
{
	if (json_object_size(view.lookups->answers) >= MOST_LOOKUPS) {
		sv_error_set(err, SV_LIMIT, "the chart makes %d lookups or more", MOST_LOOKUPS);
		return NULL;
	}
	const json_t *answer = answer_peek(view, ref);
	const json_t *objects = sv_at(answer, "objects");
	if (sv_at(answer, "error")) {
		sv_read_error_from_json(sv_at(answer, "error"), err);
		return NULL;
	}
	if (!objects || (*ref.name && is_hidden(view, answer, json_array_get(objects, 0)))) {
		sv_error_set(err, SV_NOT_FOUND, "not found");
		return NULL;
	}
	if (*ref.name)
		return as_seen(view, answer, json_array_get(objects, 0));
	json_t *items = json_array();
	sv_json_each(object, objects)
		if (!is_hidden(view, answer, object))
			json_array_append_new(items, as_seen(view, answer, object));
	return json_pack("{ss so s{} so}", "apiVersion", ref.api_version, "kind",
			 sv_json_format("%sList", ref.kind), "metadata", "items", items);
}
