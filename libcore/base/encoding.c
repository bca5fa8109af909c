#include "base/encoding.h"

#include <limits.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/text.h"

/* OpenSSL counts in int. A multiple of both 3 and 4, so that chunks join up. */
#define BASE64_CHUNK ((size_t)12 << 20)
#define INFLATE_CHUNK ((size_t)64 << 10)

static size_t smaller(size_t left, size_t right)
{
	return left < right ? left : right;
}

char *sv_base64_encode(const void *bytes, size_t length)
{
	unsigned char *text = sv_alloc((length + 2) / 3 * 4 + 1, 1);
	for (size_t done = 0; done < length; done += BASE64_CHUNK)
		EVP_EncodeBlock(text + done / 3 * 4, (const unsigned char *)bytes + done,
				(int)smaller(length - done, BASE64_CHUNK));
	return (char *)text;
}

bool sv_base64_decode(struct sv_buffer *out, const char *text, size_t length, struct sv_error *err)
{
	sv_auto_free char *joined = sv_alloc(length + 1, 1);
	size_t count = 0;
	for (size_t i = 0; i < length; i++)
		if (text[i] != '\r' && text[i] != '\n')
			joined[count++] = text[i];

	/* OpenSSL alone would pass blanks, and padding in the middle. */
	size_t digits = strspn(joined, SV_ALPHANUMERIC "+/");
	size_t padding = smaller(strspn(joined + digits, "="), 2);
	if (digits + padding != count || count % 4 != 0)
		return sv_fail(err, SV_INVALID, "illegal base64 data at input byte %zu", digits);

	unsigned char *bytes = (unsigned char *)sv_buffer_reserve(out, count / 4 * 3);
	for (size_t done = 0; done < count; done += BASE64_CHUNK)
		EVP_DecodeBlock(bytes + done / 4 * 3, (const unsigned char *)joined + done,
				(int)smaller(count - done, BASE64_CHUNK));
	sv_buffer_set_length(out, out->length + count / 4 * 3 - padding);
	return true;
}

char *sv_hex(const void *bytes, size_t length)
{
	static const char digits[] = "0123456789abcdef";
	char *text = sv_alloc(length * 2 + 1, 1);
	for (size_t i = 0; i < length; i++) {
		unsigned char byte = ((const unsigned char *)bytes)[i];
		text[i * 2] = digits[byte >> 4];
		text[i * 2 + 1] = digits[byte & 15];
	}
	return text;
}

void sv_sha256(const void *bytes, size_t length, unsigned char digest[SV_SHA256_BYTES])
{
	if (!SHA256(bytes, length, digest))
		sv_out_of_memory();
}

char *sv_sha256_hex(const void *bytes, size_t length)
{
	unsigned char digest[SV_SHA256_BYTES];
	sv_sha256(bytes, length, digest);
	return sv_hex(digest, sizeof(digest));
}

char *sv_percent_encode(const char *text)
{
	struct sv_buffer out = {0};
	while (*text) {
		size_t plain = strspn(text, SV_ALPHANUMERIC "-._~");
		sv_buffer_add_bytes(&out, text, plain);
		text += plain;
		if (*text)
			sv_buffer_format(&out, "%%%02X", (unsigned char)*text++);
	}
	return sv_buffer_take(&out);
}

bool sv_is_gzip(const void *bytes, size_t length)
{
	return length >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

void sv_gzip(struct sv_buffer *out, const void *bytes, size_t length)
{
	sv_auto(deflateEnd) z_stream stream = {.next_in = bytes, .avail_in = (uInt)length};
	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 1,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		sv_out_of_memory();
	stream.avail_out = (uInt)deflateBound(&stream, length);
	stream.next_out = (Bytef *)sv_buffer_reserve(out, stream.avail_out);
	deflate(&stream, Z_FINISH);
	sv_buffer_set_length(out, out->length + stream.total_out);
}

bool sv_gunzip(struct sv_buffer *out, const void *bytes, size_t length, size_t limit,
	       struct sv_error *err)
{
	if (length > UINT_MAX)
		return sv_fail(err, SV_LIMIT, "gzip data is larger than 4 GiB");
	sv_auto(inflateEnd) z_stream stream = {.next_in = bytes, .avail_in = (uInt)length};
	if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
		sv_out_of_memory();
	size_t start = out->length;
	for (;;) {
		stream.next_out = (Bytef *)sv_buffer_reserve(out, INFLATE_CHUNK);
		stream.avail_out = INFLATE_CHUNK;
		int status = inflate(&stream, Z_NO_FLUSH);
		if (status == Z_MEM_ERROR)
			sv_out_of_memory();
		sv_buffer_set_length(out, out->length + INFLATE_CHUNK - stream.avail_out);
		if (out->length - start > limit)
			return sv_fail(err, SV_LIMIT, "gzip data expands to more than %zu bytes",
				       limit);
		if (status == Z_STREAM_END && !sv_is_gzip(stream.next_in, stream.avail_in))
			return true;
		if (status == Z_STREAM_END)
			inflateReset(&stream);
		else if (status != Z_OK)
			return sv_fail(err, SV_INVALID, "invalid gzip data: %s",
				       sv_or(stream.msg, "it ends too early"));
	}
}
