/* Sprig's cryptography, as far as it gives the same on every run. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>

#include "base/encoding.h"
#include "base/text.h"
#include "template/functions/functions.h"

#define AES_BLOCK 16
#define AES_KEY 32
/* One scrypt takes about as long as this much of a template. */
#define SCRYPT_WORK (SV_GO_MAX_WORK / 25)
#define SCRYPT_MEMORY ((uint64_t)64 << 20)
#define PEM_WORK (1000 * SV_GO_STEP)

#define VOWELS "AEIOUaeiou"
#define CAPITAL_CONSONANTS "BCDFGHJKLMNPQRSTVWXYZ"
#define SMALL_CONSONANTS "bcdfghjklmnpqrstvwxyz"

static struct sv_slice decoded(struct sv_go *go, struct sv_slice text)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	if (!sv_base64_decode(&out->bytes, text.data, text.length, &go->cause))
		sv_go_rethrow(go);
	return sv_go_writer_finish(out);
}

/* AES-256 in CBC mode, in place. The first block is the IV, and the password is the key itself. */
static void apply_aes(struct sv_slice password, struct sv_slice blocks, bool encrypts)
{
	unsigned char key[AES_KEY] = {0};
	memcpy(key, password.data, password.length < AES_KEY ? password.length : AES_KEY);
	unsigned char *bytes = (unsigned char *)blocks.data;
	EVP_CIPHER_CTX *context = sv_need(EVP_CIPHER_CTX_new());
	int written = 0;
	bool done = EVP_CipherInit_ex(context, EVP_aes_256_cbc(), NULL, key, bytes, encrypts) &&
		    EVP_CIPHER_CTX_set_padding(context, 0) &&
		    EVP_CipherUpdate(context, bytes + AES_BLOCK, &written, bytes + AES_BLOCK,
				     (int)blocks.length - AES_BLOCK);
	EVP_CIPHER_CTX_free(context);
	if (!done)
		sv_out_of_memory();
}

static struct sv_value encrypt_aes(const struct sv_go_call *call)
{
	struct sv_slice plain = call->args[1].text;
	if (!plain.length)
		return call->args[1];
	sv_go_doubt(call->go, "this function gives another result on every run, so what Sveltos "
			      "renders cannot be known; put the value in a resource that the "
			      "template reads");
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	char padding = (char)(AES_BLOCK - plain.length % AES_BLOCK);
	sv_write_format(out, "%*zu", AES_BLOCK, call->go->trials.number);
	sv_write(out, plain);
	sv_write_repeated(out, (struct sv_slice){&padding, 1}, (size_t)padding);
	struct sv_slice blocks = sv_go_writer_peek(out);
	apply_aes(call->args[0].text, blocks, true);
	return sv_string(sv_go_adopt(call->go, sv_base64_encode(blocks.data, blocks.length)));
}

/* Sprig does not check the padding: a wrong password gives noise, or fails. */
static struct sv_value decrypt_aes(const struct sv_go_call *call)
{
	if (!call->args[1].text.length)
		return call->args[1];
	struct sv_slice blocks = decoded(call->go, call->args[1].text);
	if (blocks.length <= AES_BLOCK || blocks.length % AES_BLOCK)
		sv_go_fail(call->go, "the text is not a result of encryptAES");
	apply_aes(call->args[0].text, blocks, false);
	size_t padding = (unsigned char)blocks.data[blocks.length - 1];
	if (padding > blocks.length - AES_BLOCK)
		sv_go_fail(call->go, "the password does not fit the text");
	return sv_string(sv_slice_part(blocks, AES_BLOCK, blocks.length - padding));
}

/* The Master Password algorithm's templates, each of `length` letters. */
static const struct {
	const char *name;
	size_t length;
	const char *templates;
} PASSWORD_TYPES[] = {
	{"maximum", 20,
	 "anoxxxxxxxxxxxxxxxxx"
	 "axxxxxxxxxxxxxxxxxno"},
	{"long", 14,
	 "CvcvnoCvcvCvcvCvcvCvcvnoCvcvCvcvCvcvCvcvnoCvccnoCvcvCvcvCvccCvcvnoCvcvCvccCvcvCvcvno"
	 "CvcvnoCvccCvcvCvcvCvccnoCvcvCvcvCvccCvcvnoCvcvnoCvcvCvccCvcvCvcvnoCvccCvcvCvcvCvccno"
	 "CvccnoCvccCvcvCvccCvccnoCvcvCvccCvccCvcvnoCvcvnoCvccCvccCvcvCvccnoCvccCvcvCvccCvccno"
	 "CvccnoCvcvCvccCvccCvcvnoCvccCvccCvcvCvccno"},
	{"medium", 8, "CvcnoCvcCvcCvcno"},
	{"short", 4, "Cvcn"},
	{"basic", 8, "aaanaaanaannaaanaaannaaa"},
	{"pin", 4, "nnnn"},
};

static const char *const PASSWORD_CHARACTERS[] = {
	['C'] = CAPITAL_CONSONANTS,
	['c'] = SMALL_CONSONANTS,
	['v'] = "aeiou",
	['n'] = SV_DIGITS,
	['o'] = "@&%?,=[]_:-+*$#!'^~;()/.",
	['a'] = (VOWELS CAPITAL_CONSONANTS SMALL_CONSONANTS),
	['x'] = (VOWELS CAPITAL_CONSONANTS SMALL_CONSONANTS SV_DIGITS "!@#$%^&*()"),
};

static void write_uint32(struct sv_go_writer *out, uint64_t number)
{
	for (int shift = 24; shift >= 0; shift -= 8)
		sv_write_byte(out, (char)(number >> shift));
}

static struct sv_go_writer *scoped(struct sv_go *go, struct sv_slice name)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	sv_write_text(out, "com.lyndir.masterpassword");
	write_uint32(out, name.length);
	sv_write(out, name);
	return out;
}

/* The arguments are a counter, a type, a password, a user and a site. */
static void derive_seed(const struct sv_go_call *call, unsigned char seed[SV_SHA256_BYTES])
{
	struct sv_slice password = call->args[2].text;
	const struct sv_buffer *salt = &scoped(call->go, call->args[3].text)->bytes;
	struct sv_go_writer *site = scoped(call->go, call->args[4].text);
	write_uint32(site, (uint64_t)call->args[0].integer);
	unsigned char key[64];
	sv_go_charge(call->go, SCRYPT_WORK);
	if (!EVP_PBE_scrypt(password.data, password.length, (const unsigned char *)salt->data,
			    salt->length, 32768, 8, 2, SCRYPT_MEMORY, key, sizeof(key)) ||
	    !HMAC(EVP_sha256(), key, sizeof(key), (const unsigned char *)site->bytes.data,
		  site->bytes.length, seed, NULL))
		sv_go_raise(call->go, SV_UNSUPPORTED,
			    "this machine's OpenSSL does not offer scrypt");
}

static struct sv_value derive_password(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	for (size_t i = 0; i < SV_COUNT(PASSWORD_TYPES); i++) {
		if (!sv_slice_is(call->args[1].text, PASSWORD_TYPES[i].name))
			continue;
		unsigned char seed[SV_SHA256_BYTES];
		derive_seed(call, seed);
		size_t length = PASSWORD_TYPES[i].length;
		const char *template = PASSWORD_TYPES[i].templates;
		template += seed[0] % (strlen(template) / length) * length;
		for (size_t at = 0; at < length; at++) {
			const char *choices = PASSWORD_CHARACTERS[(size_t) template[at]];
			sv_write_byte(out, choices[seed[at + 1] % strlen(choices)]);
		}
		return sv_written(out);
	}
	sv_write_text(out, "cannot find password template ");
	sv_write(out, call->args[1].text);
	return sv_written(out);
}

/* Go reads the first block, whatever follows. */
static bool starts_with_pem(struct sv_slice text, bool key)
{
	BIO *stream = sv_need(BIO_new_mem_buf(text.data, (int)text.length));
	char *type = NULL, *headers = NULL;
	unsigned char *bytes = NULL;
	long length = 0;
	bool read = PEM_read_bio(stream, &type, &headers, &bytes, &length);
	const unsigned char *at = bytes;
	EVP_PKEY *private_key = read && key && sv_ends(type, "PRIVATE KEY")
					? d2i_AutoPrivateKey(NULL, &at, length)
					: NULL;
	X509 *certificate = read && !key ? d2i_X509(NULL, &at, length) : NULL;
	bool valid = private_key || certificate;
	EVP_PKEY_free(private_key);
	X509_free(certificate);
	OPENSSL_free(type);
	OPENSSL_free(headers);
	OPENSSL_free(bytes);
	BIO_free(stream);
	ERR_clear_error();
	return valid;
}

static struct sv_value build_certificate(const struct sv_go_call *call)
{
	struct sv_entry *fields = sv_go_alloc(call->go, 2, sizeof(*fields));
	for (size_t key = 0; key < 2; key++) {
		struct sv_slice text = decoded(call->go, call->args[key].text);
		sv_go_charge(call->go, PEM_WORK);
		if (!starts_with_pem(text, key))
			sv_go_fail(call->go, "argument %zu is not a %s in PEM", key + 1,
				   key ? "private key" : "certificate");
		fields[key] = (struct sv_entry){sv_slice_of(key ? "Key" : "Cert"), sv_string(text)};
	}
	struct sv_struct *structure = sv_go_new(call->go, struct sv_struct);
	*structure = (struct sv_struct){"sprig.certificate", false, {fields, 2}};
	return (struct sv_value){.kind = SV_GO_STRUCT, .structure = structure};
}

const struct sv_function sv_cipher_functions[] = {
	{"encryptAES", "ss", encrypt_aes},
	{"decryptAES", "ss", decrypt_aes},
	{"derivePassword", "ussss", derive_password},
	{"buildCustomCert", "ss", build_certificate},
	{0},
};
