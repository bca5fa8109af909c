#include "desired/pass/disguise.h"

#include "../support.h"

#define FIRST "ZGVjb3kwMDAwMDAx"

TEST(a_text_keeps_only_its_shape)
{
	static const char *const cases[][2] = {
		{"shop", FIRST},
		{"a #b", FIRST},
		{"#all a comment", FIRST},
		{"{all-key}", FIRST},
		{"all-key:", FIRST},
		{"half: key", FIRST},
		{"-----BEGIN KEY-----\nabc\n-----END KEY-----\n", FIRST},
		{"sixteen-letters!", "b3RoZXIwMDAwMDAwMDAx"},
		{"zebra", "b3RoZXIwMDAwMDAwMDAx"},
		{"5432\n", "4242"},
		{"4242", "4243"},
		{"true", "true"},
		{"", ""},
		{"url: x # note\nport: 1\ntls: true\nrest: ''\n",
		 "url: " FIRST "\nport: 4242\ntls: true\nrest: \"\""},
		{"{\"a\": [\"x\", null]}", "{\"a\":[\"" FIRST "\",null]}"},
	};
	for (size_t i = 0; i < SV_COUNT(cases); i++) {
		sv_auto_free char *disguised = sv_disguise_text(cases[i][0], SV_DISGUISE_PLAIN);
		assert_string_equal(disguised, cases[i][1]);
	}
}

TEST(a_secret_keeps_its_identity_and_labels)
{
	json_auto_t *secret =
		document("{kind: Secret, type: Opaque, data: {a: c2hvcA==}, metadata: "
			 "{name: s, labels: {team: a}, annotations: {copy: shop}}}");
	json_auto_t *disguised = sv_disguise_object(secret, SV_DISGUISE_PLAIN);
	assert_document(
		disguised,
		"{kind: Secret, type: Opaque, data: {a: WkdWamIza3dNREF3TURBeA==}, metadata: "
		"{name: s, labels: {team: a}, annotations: {copy: ZGVjb3kwMDAwMDAy}}}");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_text_keeps_only_its_shape),
		cmocka_unit_test(a_secret_keeps_its_identity_and_labels),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
