#include "judge/diff/withdraw.h"

#include "doc/masking/secret_data.h"
#include "doc/pointer.h"
#include "patch/defaults.h"
#include "patch/list_keys.h"

struct withdrawal {
	json_t *root;
	struct sv_buffer pointer;
};

static void withdraw(struct withdrawal *withdrawal, json_t *value, const json_t *earlier,
		     const json_t *wanted);

static const json_t *item_peek(const json_t *list, const json_t *index, const char *key)
{
	const json_t *place = key ? json_object_get(index, key) : NULL;
	return place ? json_array_get(list, (size_t)json_integer_value(place)) : NULL;
}

/* A list without keys is replaced whole, which the prediction has done already. */
static void withdraw_items(struct withdrawal *withdrawal, json_t *list, const json_t *earlier,
			   const json_t *wanted)
{
	const struct sv_list_keys *keys =
		sv_list_keys_peek(withdrawal->root, sv_buffer_peek(&withdrawal->pointer));
	if (!keys) {
		if (!json_array_size(wanted))
			json_array_clear(list);
		return;
	}
	json_auto_t *earlier_index = sv_list_index(keys, earlier);
	json_auto_t *wanted_index = sv_list_index(keys, wanted);
	size_t length = withdrawal->pointer.length;
	for (size_t i = json_array_size(list); i-- > 0;) {
		sv_auto_free char *key = sv_list_item_key(keys, json_array_get(list, i));
		const json_t *was = item_peek(earlier, earlier_index, key);
		const json_t *is = item_peek(wanted, wanted_index, key);
		sv_pointer_add_index(&withdrawal->pointer, i);
		if (was && is)
			withdraw(withdrawal, json_array_get(list, i), was, is);
		else if (was)
			json_array_remove(list, i);
		sv_buffer_set_length(&withdrawal->pointer, length);
	}
}

static void withdraw_member(struct withdrawal *withdrawal, json_t *map, const char *key,
			    const json_t *was, const json_t *is)
{
	json_t *value = json_object_get(map, key);
	if (!value || json_is_null(was))
		return;
	withdraw(withdrawal, value, was, is);
	bool has_rest = json_object_size(value) || json_array_size(value);
	if ((is && !json_is_null(is)) || has_rest)
		return;
	json_t *reset = sv_default_at(withdrawal->root, sv_buffer_peek(&withdrawal->pointer));
	if (reset)
		json_object_set_new(map, key, reset);
	else
		json_object_del(map, key);
}

static void withdraw(struct withdrawal *withdrawal, json_t *value, const json_t *earlier,
		     const json_t *wanted)
{
	if (json_is_array(value) && json_array_size(earlier))
		withdraw_items(withdrawal, value, earlier, wanted);
	size_t length = withdrawal->pointer.length;
	sv_json_each_member(key, was, earlier) {
		sv_pointer_add(&withdrawal->pointer, key);
		withdraw_member(withdrawal, value, key, was, json_object_get(wanted, key));
		sv_buffer_set_length(&withdrawal->pointer, length);
	}
}

void sv_withdraw_dropped(json_t *object, const json_t *earlier, const json_t *wanted)
{
	json_auto_t *was = json_deep_copy(earlier);
	json_auto_t *is = json_deep_copy(wanted);
	sv_secret_fold_string_data(was);
	sv_secret_fold_string_data(is);
	json_object_del(was, "status");
	struct withdrawal withdrawal = {object};
	withdraw(&withdrawal, object, was, is);
	sv_buffer_clear(&withdrawal.pointer);
}
