#include "karmada/policy/shares.h"

#include <stdint.h>

#include "base/text.h"

#define FNV_OFFSET 2166136261U
#define FNV_PRIME 16777619U

struct party {
	double weight;
	json_int_t seats;
};

static bool favours_last_name(const char *uid)
{
	uint32_t hash = FNV_OFFSET;
	for (; *uid; uid++)
		hash = (hash ^ (unsigned char)*uid) * FNV_PRIME;
	return hash & 1;
}

static double claim_of(const struct party *party)
{
	return party->weight / (2 * (double)party->seats + 1);
}

/* The parties are in the order of their names. */
static struct party *next_seated(struct party *parties, size_t count, bool last_name_wins)
{
	struct party *best = parties;
	for (struct party *party = parties + 1; party < parties + count; party++) {
		bool wins_tie =
			party->seats == best->seats ? last_name_wins : party->seats < best->seats;
		if (claim_of(party) > claim_of(best) ||
		    (claim_of(party) == claim_of(best) && wins_tie))
			best = party;
	}
	return best;
}

static json_t *divide(json_int_t total, const json_t *weights, bool last_name_wins)
{
	size_t count = json_object_size(weights);
	sv_auto_free struct sv_member *members = sv_json_sorted_members(weights);
	sv_auto_free struct party *parties = sv_alloc(count + 1, sizeof(*parties));
	double sum = 0;
	for (size_t i = 0; i < count; i++) {
		parties[i].weight = json_number_value(members[i].value);
		parties[i].weight = parties[i].weight > 0 ? parties[i].weight : 0;
		sum += parties[i].weight;
	}
	/* Karmada counts in 32 bits. */
	json_int_t left = sum > 0 && total <= INT32_MAX ? total : 0;
	/* No party ends below its quota of this many, so only a few seats are given one by one. */
	double sure = (double)left - (double)count;
	for (size_t i = 0; sure > 0 && i < count; i++) {
		parties[i].seats = (json_int_t)(sure * parties[i].weight / sum);
		left -= parties[i].seats;
	}
	for (; left > 0; left--)
		next_seated(parties, count, last_name_wins)->seats++;

	json_t *shares = json_object();
	for (size_t i = 0; i < count; i++)
		json_object_set_new(shares, members[i].key, json_integer(parties[i].seats));
	return shares;
}

json_t *sv_shares_divide(json_int_t total, const json_t *weights, const char *uid)
{
	if (!sv_empty(uid))
		return divide(total, weights, favours_last_name(uid));
	json_t *shares = divide(total, weights, false);
	json_auto_t *others = divide(total, weights, true);
	sv_json_each_member(member, other, others) {
		json_int_t one = sv_integer_at(shares, member);
		json_int_t two = json_integer_value(other);
		if (one != two)
			json_object_set_new(shares, member,
					    json_pack("{sIsI}", "least", one < two ? one : two,
						      "most", one < two ? two : one));
	}
	return shares;
}
