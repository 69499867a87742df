#include "model/fields.h"

typedef VEC(void *) pointers;
#define AT(type) (*(type *)((char *)value + field->offset))

static int enum_named(const struct field *field, const char *name)
{
	const char *const *names = field->of;

	for (int i = 0; name && names[i]; i++)
		if (str_eq(names[i], name))
			return i;
	return name ? field->level : 0;
}

static void read_fields(scope *s, const struct layout *layout, void *value, const json_t *json)
{
	for (const struct field *field = layout->fields; field->key; field++) {
		json_t *given = js_get(json, field->key);
		pointers list = { 0 };

		switch (field->type) {
		case FIELD_TEXT:
		case FIELD_NAME:
			AT(const char *) =
			        str_or(json_string_value(given), field->type == FIELD_NAME ? "" : NULL);
			break;
		case FIELD_TEXTS:
		case FIELD_TEXTS_OR_NULL:
			AT(strs) = js_strs(s, given);
			break;
		case FIELD_FLAG:
		case FIELD_UNLESS:
			AT(bool) = field->type == FIELD_FLAG ? json_is_true(given) : json_is_false(given);
			break;
		case FIELD_INT:
			AT(int64_t) = json_integer_value(given);
			break;
		case FIELD_MAYBE:
			AT(struct maybe) =
			        (struct maybe){ json_is_integer(given), json_integer_value(given) };
			break;
		case FIELD_JSON:
			AT(json_t *) = given;
			break;
		case FIELD_ENUM:
			AT(int) = enum_named(field, json_string_value(given));
			break;
		case FIELD_LEVEL:
			AT(int) = json_is_true(given) && field->level > AT(int) ? field->level : AT(int);
			break;
		case FIELD_PART:
			read_fields(s, field->of, &AT(char), json);
			break;
		case FIELD_ONE:
			AT(void *) = json_is_object(given) ? model_read(s, field->of, given) : NULL;
			break;
		case FIELD_LIST:
			EACH_JSON(item, given)
				PUSH(s, list, model_read(s, field->of, item));
			memcpy(&AT(char), &list, sizeof(list));
		}
	}
}

void *model_read(scope *s, const struct layout *layout, const json_t *json)
{
	void *value = scope_alloc(s, layout->size);

	read_fields(s, layout, value, json);
	return value;
}

/* NULL to leave the key out. */
static json_t *json_of(scope *s, const struct field *field, const void *value, enum record_type type)
{
	bool always = field->written >> type & 1;
	json_t *nothing = always ? json_null() : NULL, *array;
	pointers list;

	switch (field->type) {
	case FIELD_TEXT:
	case FIELD_NAME:
		return AT(const char *) && (field->type == FIELD_TEXT || *AT(const char *))
		               ? js_text(s, AT(const char *))
		               : nothing;
	case FIELD_TEXTS:
	case FIELD_TEXTS_OR_NULL:
		return AT(strs).len || (always && field->type == FIELD_TEXTS) ? js_list(s, &AT(strs))
		                                                              : nothing;
	case FIELD_FLAG:
		return AT(bool) || always ? json_boolean(AT(bool)) : NULL;
	case FIELD_UNLESS:
		return AT(bool) ? json_false() : NULL;
	case FIELD_INT:
		return AT(int64_t) || always ? js_integer(s, AT(int64_t)) : NULL;
	case FIELD_MAYBE:
		return AT(struct maybe).known ? js_integer(s, AT(struct maybe).value) : nothing;
	case FIELD_JSON:
		return AT(json_t *) ? AT(json_t *) : nothing;
	case FIELD_ENUM:
		return AT(int) || always ? js_text(s, ((const char *const *)field->of)[AT(int)]) : NULL;
	case FIELD_LEVEL:
		return AT(int) >= field->level ? json_true() : NULL;
	case FIELD_ONE:
		return AT(void *) ? model_write(s, field->of, AT(void *), type) : nothing;
	default:
		memcpy(&list, &AT(char), sizeof(list));
		array = list.len || always ? js_array(s) : NULL;
		EACH_OF(item, list)
			js_add(s, array, model_write(s, field->of, item, type));
		return array;
	}
}

static void write_fields(scope *s, json_t *object, const struct layout *layout, const void *value,
                         enum record_type type)
{
	for (const struct field *field = layout->fields; field->key; field++) {
		json_t *json = NULL;

		if (field->type == FIELD_PART)
			write_fields(s, object, field->of, &AT(char), type);
		else if (type == RECORD_NONE || !(field->written & DERIVED))
			json = json_of(s, field, value, type);
		if (json && json_object_set_nocheck(object, field->key, json))
			scope_out_of_memory(s);
	}
}

json_t *model_write(scope *s, const struct layout *layout, const void *value, enum record_type type)
{
	json_t *object = js_object(s, "");

	write_fields(s, object, layout, value, type);
	return object;
}
