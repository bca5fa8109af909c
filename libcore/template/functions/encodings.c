/* Digests, base64 and base32. Bad input decodes to Go's error text, which Sveltos then deploys. */
#include <openssl/evp.h>
#include <zlib.h>

#include "base/encoding.h"
#include "base/text.h"
#include "template/functions/functions.h"

#define BASE32_GROUP 8

static const char BASE32[] = SV_UPPERCASE "234567";

/* The variant is the digest's size in bits. */
static struct sv_value digest(const struct sv_go_call *call)
{
	const EVP_MD *method = EVP_sha1();
	if (call->function->variant > 160)
		method = call->function->variant == 256 ? EVP_sha256() : EVP_sha512();
	unsigned char bytes[EVP_MAX_MD_SIZE];
	unsigned length = 0;
	sv_go_charge(call->go, 16 * SV_GO_STEP);
	EVP_Digest(call->args[0].text.data, call->args[0].text.length, bytes, &length, method,
		   NULL);
	return sv_string(sv_go_adopt(call->go, sv_hex(bytes, length)));
}

static struct sv_value checksum(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_write_format(
		out, "%lu",
		adler32_z(1, (const Bytef *)call->args[0].text.data, call->args[0].text.length));
	return sv_written(out);
}

static struct sv_value illegal_data(struct sv_go *go, int base, size_t offset)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	sv_write_format(out, "illegal base%d data at input byte %zu", base, offset);
	return sv_written(out);
}

static struct sv_value encode_base64(const struct sv_go_call *call)
{
	struct sv_slice text = call->args[0].text;
	return sv_string(sv_go_adopt(call->go, sv_base64_encode(text.data, text.length)));
}

static size_t after_newlines(struct sv_slice text, size_t at)
{
	return at + sv_slice_span(sv_slice_from(text, at), "\r\n");
}

/* The offset that Go blames in text that does not decode. */
static size_t base64_fault(struct sv_slice text)
{
	size_t end = sv_slice_span(text, SV_ALPHANUMERIC "+/\r\n");
	size_t digits = 0;
	for (size_t i = 0; i < end; i++)
		digits += !sv_byte_among(text.data[i], "\r\n");
	if (end == text.length)
		return end - digits % 4;
	if (text.data[end] != '=' || digits % 4 < 2)
		return end;
	size_t next = after_newlines(text, end + 1);
	if (digits % 4 == 3 || next == text.length)
		return next;
	return text.data[next] == '=' ? after_newlines(text, next + 1) : next - 1;
}

static struct sv_value decode_base64(const struct sv_go_call *call)
{
	struct sv_slice text = call->args[0].text;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	if (!sv_base64_decode(&out->bytes, text.data, text.length, &call->go->cause))
		return illegal_data(call->go, 64, base64_fault(text));
	return sv_written(out);
}

static struct sv_value encode_base32(const struct sv_go_call *call)
{
	struct sv_slice text = call->args[0].text;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	for (size_t bit = 0; bit < text.length * 8; bit += 5) {
		unsigned pair = (unsigned)(unsigned char)text.data[bit / 8] << 8 |
				(unsigned char)sv_slice_at(text, bit / 8 + 1);
		sv_write_byte(out, BASE32[pair >> (11 - bit % 8) & 31]);
	}
	while (out->bytes.length % BASE32_GROUP)
		sv_write_byte(out, '=');
	return sv_written(out);
}

/* The offset that Go blames when `digits` of them start the text, or SV_NOWHERE. */
static size_t base32_fault(struct sv_slice text, size_t digits)
{
	size_t partial = digits % BASE32_GROUP;
	size_t group = digits - partial;
	if (digits == text.length)
		return partial ? group : SV_NOWHERE;
	if (text.data[digits] != '=' || partial < 2 || text.length - digits > BASE32_GROUP)
		return digits;
	if (text.length < group + BASE32_GROUP)
		return text.length;
	size_t padded = digits + sv_slice_span(sv_slice_from(text, digits), "=");
	if (padded < group + BASE32_GROUP)
		return padded - 1;
	return partial == 3 || partial == 6 ? digits : SV_NOWHERE;
}

static struct sv_value decode_base32(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	for (size_t i = 0; i < call->args[0].text.length; i++)
		if (!sv_byte_among(call->args[0].text.data[i], "\r\n"))
			sv_write_byte(out, call->args[0].text.data[i]);
	struct sv_slice text = sv_go_writer_finish(out);
	size_t digits = sv_slice_span(text, BASE32);
	size_t fault = base32_fault(text, digits);
	if (fault != SV_NOWHERE)
		return illegal_data(call->go, 32, fault);
	unsigned bits = 0;
	for (size_t i = 0; i < digits; i++) {
		bits = bits << 5 | (unsigned)(strchr(BASE32, text.data[i]) - BASE32);
		size_t spare = (i + 1) * 5 % 8;
		if (spare < 5)
			sv_write_byte(out, (char)(bits >> spare));
	}
	return sv_written(out);
}

const struct sv_function sv_encoding_functions[] = {
	{"b64enc", "s", encode_base64},
	{"b64dec", "s", decode_base64},
	{"b32enc", "s", encode_base32},
	{"b32dec", "s", decode_base32},
	{"sha1sum", "s", digest, SV_READS, 160},
	{"sha256sum", "s", digest, SV_READS, 256},
	{"sha512sum", "s", digest, SV_READS, 512},
	{"adler32sum", "s", checksum},
	{0},
};
