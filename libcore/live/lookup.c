#include "live/lookup.h"

#include "base/text.h"
#include "controller/stamps.h"
#include "doc/selector.h"
#include "kube/lists.h"

/* Helm's label is on other people's releases too, so list this many namespaces one by one. */
#define HELM_NAMESPACES_LISTED_APART 16
#define RELEASES_IN_SELECTOR 32
#define LABEL_VALUE_BYTES SV_ALPHANUMERIC "-_."

/* A lookup of a kind that the server has. */
struct sought {
	struct sv_lookup *lookup;
	const struct sv_kind *kind;
	bool helm;
};

/* A stretch of the sorted lookups that one list serves. */
struct span {
	struct sought *first;
	size_t count;
};

struct list_plan {
	struct span *spans;
	size_t count;
};

void sv_lookup_clear(struct sv_lookup *lookup)
{
	json_decref(lookup->live);
	json_decref(lookup->packed.text);
	lookup->live = lookup->packed.text = NULL;
	sv_error_clear(&lookup->error);
}

void sv_lookup_unpack(struct sv_lookup *lookup)
{
	json_auto_t *text = lookup->packed.text;
	lookup->packed.text = NULL;
	if (text)
		lookup->live = sv_packed_parse(lookup->packed.kind, json_string_value(text),
					       json_string_length(text), &lookup->error);
}

static bool is_settled(const struct sv_lookup *lookup)
{
	return lookup->live || lookup->packed.text || lookup->error.code;
}

static const char *namespace_of(const struct sought *sought)
{
	return sought->kind->namespaced ? sought->lookup->ref.namespace : "";
}

static int compare_kinds(const struct sought *left, const struct sought *right)
{
	int order = strcmp(left->kind->kind, right->kind->kind);
	if (!order)
		order = strcmp(left->kind->api_version, right->kind->api_version);
	if (!order)
		order = left->lookup->unlabelled - right->lookup->unlabelled;
	if (!order)
		order = left->lookup->metadata_only - right->lookup->metadata_only;
	return order ? order : left->helm - right->helm;
}

static int compare_name(const struct sought *sought, const char *namespace, const char *name)
{
	int order = strcmp(namespace_of(sought), namespace);
	return order ? order : strcmp(sought->lookup->ref.name, name);
}

static int compare_sought(const void *left, const void *right)
{
	const struct sought *other = right;
	int order = compare_kinds(left, other);
	return order ? order : compare_name(left, namespace_of(other), other->lookup->ref.name);
}

/* Gives one of `live` and `text` to the lookups of this name. */
static void hand_out(const struct span *span, const char *namespace, const char *name, json_t *live,
		     json_t *text)
{
	size_t low = 0;
	for (size_t high = span->count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (compare_name(&span->first[middle], namespace, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < span->count && !compare_name(&span->first[low], namespace, name); low++) {
		struct sv_lookup *lookup = span->first[low].lookup;
		sv_lookup_clear(lookup);
		lookup->live = json_incref(live);
		lookup->packed.text = json_incref(text);
		lookup->packed.kind = span->first[low].kind;
	}
}

static void take_object(void *context, json_t *object)
{
	hand_out(context, sv_object_namespace(object), sv_object_name(object), object, NULL);
}

static void take_packed(void *context, const struct sv_packed *object)
{
	json_auto_t *text = json_stringn_nocheck(object->text, object->length);
	hand_out(context, object->namespace, object->name, NULL, text);
}

/* "KEY in (a,b)" if every object should have that label; otherwise NULL. */
static char *shared_label(const struct span *span, const char *key)
{
	json_auto_t *values = json_array();
	for (size_t i = 0; i < span->count; i++) {
		const char *value = sv_text_at(span->first[i].lookup->labels, key);
		if (!*value || value[strspn(value, LABEL_VALUE_BYTES)] ||
		    json_array_size(values) > RELEASES_IN_SELECTOR)
			return NULL;
		sv_json_add_unique(values, value);
	}
	sv_auto_free char *joined = sv_json_join(values, ",");
	return sv_format("%s in (%s)", key, joined);
}

static char *release_selector(const struct span *span)
{
	char *selector = shared_label(span, "app.kubernetes.io/instance");
	return selector ? selector : shared_label(span, "release");
}

static char *label_selector(const struct span *span)
{
	if (!span->first->helm)
		return sv_copy(sv_or(span->first->lookup->selector, SV_REASON_LABEL));
	sv_auto_free char *releases = release_selector(span);
	return sv_format(SV_HELM_MANAGED_BY_LABEL "=Helm%s%s", releases ? "," : "",
			 sv_or(releases, ""));
}

static size_t namespace_length(const struct sought *first, size_t count)
{
	size_t length = 1;
	while (length < count && sv_equal(namespace_of(&first[length]), namespace_of(first)))
		length++;
	return length;
}

static void plan_by_namespace(struct list_plan *plan, struct sought *first, size_t count)
{
	for (size_t at = 0, length = 0; at < count; at += length) {
		length = namespace_length(&first[at], count - at);
		*SV_APPEND(plan->spans, plan->count) = (struct span){&first[at], length};
	}
}

static bool lists_helm_apart(struct sought *first, size_t count)
{
	sv_auto_free char *releases = release_selector(&(struct span){first, count});
	size_t namespaces = 0;
	for (size_t at = 0; at < count; at += namespace_length(&first[at], count - at))
		namespaces++;
	return !releases && namespaces <= HELM_NAMESPACES_LISTED_APART;
}

static struct list_plan plan_by_kind(struct sought *all, size_t count, bool confined)
{
	struct list_plan plan = {0};
	for (size_t at = 0, length = 0; at < count; at += length) {
		for (length = 1;
		     at + length < count && !compare_kinds(&all[at], &all[at + length]);)
			length++;
		if (!all[at].kind->listable)
			continue;
		if (confined || (all[at].helm && lists_helm_apart(&all[at], length)))
			plan_by_namespace(&plan, &all[at], length);
		else
			*SV_APPEND(plan.spans, plan.count) = (struct span){&all[at], length};
	}
	return plan;
}

static bool spans_namespaces(const struct span *span)
{
	return namespace_length(span->first, span->count) < span->count;
}

static void settle_failure(const struct span *span, const struct sv_error *error,
			   struct list_plan *retries)
{
	/* A tenant may be allowed its own namespaces and no others. */
	if (error->code == SV_FORBIDDEN && spans_namespaces(span)) {
		plan_by_namespace(retries, span->first, span->count);
		return;
	}
	/* None proves an object absent; the GETs will tell. */
	if (sv_error_is_absence(error) || error->code == SV_NOT_IN_SNAPSHOT)
		return;
	for (size_t i = 0; i < span->count; i++)
		if (!is_settled(span->first[i].lookup))
			sv_error_copy(&span->first[i].lookup->error, error);
}

static void add_list(struct sv_lists *lists, struct span *span)
{
	const struct sought *first = span->first;
	bool one_name = !compare_sought(first, &first[span->count - 1]);
	sv_auto_free char *fields = one_name ? sv_name_selector(first->lookup->ref.name) : NULL;
	sv_auto_free char *labels =
		one_name || first->lookup->unlabelled ? NULL : label_selector(span);
	struct sv_list list = {
		.api_version = first->kind->api_version,
		.kind = first->kind->kind,
		.namespace = spans_namespaces(span) ? NULL : namespace_of(first),
		.label_selector = labels,
		.field_selector = fields,
		.metadata_only = first->lookup->metadata_only,
		.each = take_object,
		.each_packed = first->lookup->stays_packed ? take_packed : NULL,
		.context = span,
	};
	sv_lists_add(lists, list);
}

/* Uses up `plan`, and gives the lists to try in place of those that were refused. */
static struct list_plan run_lists(struct sv_api *api, struct list_plan plan)
{
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < plan.count; i++)
		add_list(&lists, &plan.spans[i]);
	sv_api_list(api, lists.all, lists.count);
	struct list_plan retries = {0};
	for (size_t i = 0; i < plan.count; i++)
		if (lists.all[i].error.code)
			settle_failure(&plan.spans[i], &lists.all[i].error, &retries);
	free(plan.spans);
	return retries;
}

static void get_absentees(struct sv_api *api, struct sought *all, size_t count)
{
	sv_auto_free struct sv_call *calls = NULL;
	sv_auto_free size_t *call_of = sv_alloc(count, sizeof(*call_of));
	size_t call_count = 0;
	for (size_t i = 0; i < count; i++) {
		if (is_settled(all[i].lookup))
			continue;
		if (!call_count || compare_sought(&all[i - 1], &all[i]))
			*SV_APPEND(calls, call_count) = (struct sv_call){
				.ref = {all[i].kind->api_version, all[i].kind->kind,
					namespace_of(&all[i]), all[i].lookup->ref.name},
				.metadata_only = all[i].lookup->metadata_only};
		call_of[i] = call_count - 1;
	}
	sv_api_call(api, calls, call_count);
	for (size_t i = 0; i < count; i++) {
		if (is_settled(all[i].lookup))
			continue;
		const struct sv_call *call = &calls[call_of[i]];
		if (call->error.code)
			sv_error_copy(&all[i].lookup->error, &call->error);
		else
			all[i].lookup->live = json_incref(call->reply);
	}
	for (size_t i = 0; i < call_count; i++)
		sv_call_clear(&calls[i]);
}

static const struct sv_kind *resolve_kind(struct sv_api *api, struct sv_lookup *lookup)
{
	sv_lookup_clear(lookup);
	const struct sv_kind *kind =
		sv_api_kind_peek(api, lookup->ref.api_version, lookup->ref.kind, &lookup->error);
	if (kind || lookup->error.code != SV_NOT_SERVED)
		return kind;
	sv_error_clear(&lookup->error);
	sv_auto_free char *group = sv_group_of(lookup->ref.api_version);
	sv_auto_free char *any_version = sv_format("%s/", group);
	return sv_api_kind_peek(api, any_version, lookup->ref.kind, &lookup->error);
}

void sv_live_find(struct sv_api *api, struct sv_lookup *const *lookups, size_t count)
{
	sv_auto_free struct sought *all = NULL;
	size_t served = 0;
	for (size_t i = 0; i < count; i++) {
		const struct sv_kind *kind = resolve_kind(api, lookups[i]);
		if (kind)
			*SV_APPEND(all, served) = (struct sought){
				lookups[i], kind, lookups[i]->feature == SV_FEATURE_HELM};
	}
	if (!served)
		return;
	qsort(all, served, sizeof(*all), compare_sought);
	struct list_plan plan = plan_by_kind(all, served, sv_api_namespaces_peek(api) != NULL);
	while (plan.count)
		plan = run_lists(api, plan);
	get_absentees(api, all, served);
}
