#include "desired/helm/preamble.h"

#include "base/encoding.h"
#include "base/file.h"

/* Helm runs the template with the deepest path first. */
#define NINE_LEVELS "0/0/0/0/0/0/0/0/0/"
#define FOLDER "templates/" NINE_LEVELS NINE_LEVELS NINE_LEVELS NINE_LEVELS
#define NAME "kubectl-sveltos"
#define MARK "# " NAME " has set the revision"
#define CRDS_START "<" NAME ">"
#define CRDS_END "</" NAME ">"

/* The chart and all its subcharts share one map as .Release. */
char *sv_preamble_for_revision(long revision)
{
	return sv_format("{{ $_ := set .Release \"Revision\" %ld }}"
			 "{{ $_ = set .Release \"IsInstall\" (eq .Release.Revision 1) }}"
			 "{{ $_ = set .Release \"IsUpgrade\" (not .Release.IsInstall) }}" MARK "\n",
			 revision);
}

bool sv_preamble_has_run(const char *output)
{
	return sv_contains(output, MARK);
}

const char *sv_preamble_for_crds_peek(void)
{
	return "{{ $files := list }}{{ $charts := list . }}"
	       "{{ range until 16 }}{{ $below := list }}{{ range $chart := $charts }}"
	       "{{ range $path, $_ := .Files.Glob \"crds/**\" }}"
	       "{{ if regexMatch \"(?i)[.](ya?ml|json)$\" $path }}"
	       "{{ $files = append $files ($chart.Files.Get $path | b64enc) }}{{ end }}{{ end }}"
	       "{{ range .Subcharts }}{{ $below = append $below . }}{{ end }}"
	       "{{ end }}{{ $charts = $below }}{{ end }}"
	       "{{ join \" \" $files | printf \"" CRDS_START "%s" CRDS_END "\" | fail }}";
}

json_t *sv_preamble_read_crds(const char *complaint)
{
	const char *start = strstr(complaint, CRDS_START);
	const char *end = start ? strstr(start, CRDS_END) : NULL;
	if (!end)
		return NULL;
	start += strlen(CRDS_START);
	sv_auto_free char *files = sv_copy_bytes(start, (size_t)(end - start));
	return sv_json_split(files, ' ');
}

/* Gzip members may follow one another, so the chart's own bytes need no unpacking. */
static bool write_archive(const struct sv_file *archive, const char *preamble, const char *path,
			  struct sv_error *err)
{
	sv_auto_buffer entry = {0};
	sv_auto_buffer packed = {0};
	sv_tar_add_file(&entry, "c/" FOLDER NAME, preamble);
	sv_gzip(&packed, entry.data, entry.length);
	sv_buffer_add_bytes(&packed, archive->bytes, archive->length);
	return sv_file_create(path, packed.data, packed.length, err);
}

bool sv_preamble_write_chart(const struct sv_chart_place *place, const char *preamble,
			     const char *root, struct sv_error *err)
{
	sv_auto_free char *chart = sv_format("%s/%s", root, place->path);
	const struct sv_file *archive = sv_tree_file_peek(place->tree, place->path);
	if (archive)
		return write_archive(archive, preamble, chart, err);
	sv_auto_free char *path = sv_format("%s/" FOLDER NAME, chart);
	return sv_tree_write(place->tree, root, NULL, err) &&
	       sv_file_create(path, preamble, strlen(preamble), err);
}
