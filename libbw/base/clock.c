#include "base/clock.h"

#include "base/str.h"

#include <time.h>

static int64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (int64_t)now.tv_sec * SECOND + now.tv_nsec / 1000000;
}

int64_t clock_now(void)
{
	return read_clock(CLOCK_REALTIME);
}

int64_t clock_ticks(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_deadline(const scope *s, int64_t ms)
{
	int64_t wanted = clock_ticks() + ms;

	return s->deadline && s->deadline < wanted ? s->deadline : wanted;
}

void clock_sleep(int ms)
{
	nanosleep(&(struct timespec){ ms / SECOND, ms % SECOND * 1000000L }, NULL);
}

const char *clock_format(scope *s, int64_t ms)
{
	int fraction = (int)((ms % SECOND + SECOND) % SECOND);
	time_t seconds = (time_t)((ms - fraction) / SECOND);
	struct tm parts;
	char text[40];

	strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
	return str_fmt(s, "%s.%03dZ", text, fraction);
}

static bool skip(const char **text, const char *any)
{
	bool found = **text && strchr(any, **text);

	*text += found;
	return found;
}

static bool number(int *out, const char **text, int digits, int most)
{
	for (*out = 0; digits--; (*text)++) {
		if (**text < '0' || **text > '9')
			return false;
		*out = *out * 10 + **text - '0';
	}
	return *out <= most;
}

static bool parse_date(struct tm *date, const char **text)
{
	if (!number(&date->tm_year, text, 4, 9999) || !skip(text, "-") ||
	    !number(&date->tm_mon, text, 2, 12) || !skip(text, "-") || !number(&date->tm_mday, text, 2, 31) ||
	    !date->tm_mon)
		return false;
	date->tm_year -= 1900;
	date->tm_mon -= 1;
	struct tm real = *date;

	timegm(&real); /* Moves a day such as 02-30 into the next month. */
	return real.tm_mday == date->tm_mday;
}

static bool parse_time(struct tm *time, int64_t *fraction, const char **text)
{
	if (!skip(text, "Tt ") || !number(&time->tm_hour, text, 2, 23) || !skip(text, ":") ||
	    !number(&time->tm_min, text, 2, 59) || (skip(text, ":") && !number(&time->tm_sec, text, 2, 59)))
		return false;
	if (skip(text, "."))
		for (int64_t unit = 100; skip(text, "0123456789"); unit /= 10)
			*fraction += ((*text)[-1] - '0') * unit;
	return true;
}

bool clock_parse(int64_t *ms, const char *text)
{
	struct tm when = { .tm_isdst = -1 };
	int hours = 0, minutes = 0;

	*ms = 0;
	if (!text || !parse_date(&when, &text))
		return false;
	bool timed = *text;

	if (timed && !parse_time(&when, ms, &text))
		return false;
	if (timed && !*text) {
		*ms += (int64_t)mktime(&when) * SECOND;
		return true;
	}
	skip(&text, " ");
	int sign = *text == '-' ? -1 : 1;

	if (skip(&text, "+-")) {
		if (!number(&hours, &text, 2, 23))
			return false;
		if ((skip(&text, ":") || *text) && !number(&minutes, &text, 2, 59))
			return false;
	} else if (str_among(text, "Z z UTC GMT")) {
		text = "";
	}
	*ms += (int64_t)timegm(&when) * SECOND - (int64_t)sign * (hours * HOUR + minutes * MINUTE);
	return !*text;
}

int64_t clock_patience(const scope *s, int64_t timeout_ms)
{
	enum { MOMENT = 150 };
	int64_t left = s->patience - s->waited;

	return !s->patience || timeout_ms < left ? timeout_ms : left > MOMENT ? left : MOMENT;
}
