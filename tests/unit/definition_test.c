// Layouts, and the messages for definitions that cannot be played.
#include "unit/stage.h"

static const char *refusal(tephra_world *world, const recipe *r)
{
    uint64_t bytes = tephra_world_stats(world)->bytes;
    assert_int_equal(tephra_world_define_effect(world, &r->effect), TEPHRA_ERROR_INVALID);
    assert_int_equal(tephra_world_stats(world)->bytes, bytes);
    return tephra_world_last_error(world);
}

static void test_payloads_follow_the_base_in_the_order_of_the_modules(void **state)
{
    recipe r;
    recipe_init(&r, "laid_out");
    recipe_add_custom(&r, "sway",
                      "float phase, reach; /* where */ vec3 home; // more\r\n uint32_t n", NULL);
    recipe_add(&r, "drag", between(0, 1));
    recipe_add(&r, "drag", tephra_number(1));
    recipe_add_custom(&r, "sway", " int32_t count;;", NULL);
    recipe_add(&r, "size", between(0, 1));
    r.modules[4].label = "sway_2";
    assert_ok(tephra_world_define_effect(*state, &r.effect));

    const tephra_emitter_info *emitter = tephra_world_find_effect(*state, "laid_out")->emitters[0];
    const char *labels[] = {"sway", "drag", "drag_2", "sway_3", "sway_2"};
    const uint32_t columns[] = {33, 39, 40, 40, 41};
    for (uint32_t i = 0; i < LENGTH(labels); i++)
    {
        assert_string_equal(emitter->modules[i]->label, labels[i]);
        assert_int_equal(emitter->modules[i]->column, columns[i]);
    }
    assert_int_equal(emitter->column_count, 41);
    const tephra_field *fields = emitter->modules[0]->fields;
    assert_int_equal(emitter->modules[0]->field_count, 4);
    assert_string_equal(fields[2].name, "home");
    assert_int_equal(fields[2].column, 35);
    assert_int_equal(fields[3].column, 38);
    assert_int_equal(fields[3].type, TEPHRA_TYPE_UINT32);
    assert_int_equal(emitter->modules[1]->params[0].column, 39);
    assert_int_equal(emitter->modules[2]->params[0].column, -1);
}

static void test_a_bad_payload_is_refused_with_its_cause(void **state)
{
    const char *cases[][2] = {
        {"double x;", "cannot have type \"double\""},
        {"float *x;", "needs a field name in its payload, before \"*x\""},
        {"float x float y;", "needs \";\" in its payload, before \"float y\""},
        {"float x[4];", "cannot have the array \"x\""},
        {"float x; vec2 x;", "two payload fields called \"x\""},
        {"float x,", "needs a field name at the end"},
        {"float vec2;", "not \"vec2\""},
        {"float 1st;", "before \"1st\""},
        {"float x; /* open", "needs a type in its payload, before \"/* open\""},
        {"vec4 a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p; float q;", "past the limit of 256 bytes, at \"q\""},
    };
    for (uint32_t i = 0; i < LENGTH(cases); i++)
    {
        recipe r;
        recipe_init(&r, "bad");
        recipe_add_custom(&r, "mine", cases[i][0], NULL);
        r.modules[0].source = "pack/a.lua:7";
        assert_contains(refusal(*state, &r), "pack/a.lua:7: module \"mine\" ");
        assert_contains(refusal(*state, &r), cases[i][1]);
    }
}

static void test_a_bad_setting_is_refused_with_its_cause(void **state)
{
    static const tephra_key falling[] = {{0.5, {1}}, {0.2, {1}}}, fine[] = {{0, {1}}};
    static const tephra_key many[TEPHRA_MAX_KEYS + 1];
    static const tephra_param params[] = {{"tint", TEPHRA_TYPE_COLOR, {1, 1, 1, 1}}};
    const struct
    {
        const char *module, *setting;
        tephra_value value;
        const char *message;
    } cases[] = {
        {"gravty", "value", UNSET, "is not built in (did you mean \"gravity\"?)"},
        {"cone", "agnle", UNSET, "has no setting \"agnle\" (did you mean \"angle\"?)"},
        {"lifetime", "value", between(-1, 1), "negative \"value\" (-1)"},
        {"size", "value", tephra_vector(1, NAN, 1), "needs a finite \"value\""},
        {"size", "value", tephra_number(1e300), "needs a finite \"value\""},
        {"color", "value", tephra_parameter("tnit"), "does not declare (did you mean \"tint\"?)"},
        {"drag", "value", tephra_parameter("tint"), "parameter \"tint\" is a color"},
        {"size_over_life", "value", tephra_curve(falling, 2), "key 2 of \"value\" is at 0.2"},
        {"size_over_life", "value", tephra_curve(fine, 0), "no keys"},
        {"size_over_life", "value", tephra_curve(many, LENGTH(many)), "the limit is 64"},
        {"size", "value", tephra_curve(fine, 1), "give emitter \"emitter\" a duration"},
    };
    for (uint32_t i = 0; i < LENGTH(cases); i++)
    {
        recipe r;
        recipe_init(&r, "bad");
        r.effect.params = params;
        r.effect.param_count = LENGTH(params);
        r.effect.source = "a.lua:1";
        recipe_add(&r, cases[i].module, UNSET);
        recipe_set(&r, cases[i].setting, cases[i].value);
        assert_contains(refusal(*state, &r), "a.lua:1: module ");
        assert_contains(refusal(*state, &r), cases[i].message);
    }
}

static void test_a_bad_emitter_is_refused_with_its_cause(void **state)
{
    recipe r;
    recipe_init(&r, "bad");
    r.emitter.max = TEPHRA_MAX_PARTICLES + 1;
    assert_contains(refusal(*state, &r), "\"max\" of 1 to 16777216");

    recipe_init(&r, "bad");
    recipe_burst(&r, 1);
    r.emitter.loop = true;
    assert_contains(refusal(*state, &r), "needs a \"duration\" to loop");
    r.emitter.duration = 0;
    assert_contains(refusal(*state, &r), "at least 0.001 to loop");
    r.emitter.duration = 1;
    r.burst.time = 2;
    assert_contains(refusal(*state, &r), "a burst at 2, after its duration of 1");

    recipe_init(&r, "bad");
    recipe_add(&r, "drag", UNSET);
    r.emitter.lods = &(tephra_lod){10, UNSET, (const char *[]){"darg"}, 1};
    r.emitter.lod_count = 1;
    assert_contains(refusal(*state, &r), "no module \"darg\" to disable (did you mean \"drag\"?)");

    recipe_init(&r, "bad");
    r.emitter.texture = tephra_texture_create(*state, 1, 1, (const uint8_t[4]){0});
    tephra_texture_release(*state, r.emitter.texture);
    assert_contains(refusal(*state, &r), "texture that has been released");
    r.emitter.size = 0;
    assert_contains(refusal(*state, &r), "tephra_emitter_desc_default()");
}

static void test_a_descriptor_from_an_earlier_header_gets_the_defaults(void **state)
{
    recipe r;
    recipe_init(&r, "old");
    recipe_burst(&r, 1);
    tephra_play_desc play;
    memset(&play, 0xFF, sizeof play);
    tephra_play_desc_init(&play, offsetof(tephra_play_desc, rotation));
    play.position.x = 3;
    tephra_effect effect = recipe_play(&r, *state, &play);
    run_for(*state, FRAME, FRAME);
    assert_near(particle_at(*state, effect, 0).position.x, 3, 0);
    assert_int_equal(play.param_count, UINT32_MAX);
}

static void test_a_bare_name_means_the_default_pack(void **state)
{
    (void)state;
    tephra_world_desc desc = tephra_world_desc_default();
    desc.default_pack = "base";
    tephra_world *world = tephra_world_create(&desc);
    const char *names[] = {"mod:fire", "base:fire", "mod:ice"};
    for (uint32_t i = 0; i < LENGTH(names); i++)
    {
        recipe r;
        recipe_init(&r, names[i]);
        assert_ok(tephra_world_define_effect(world, &r.effect));
        assert_string_equal(tephra_world_effect_at(world, i)->name, names[i]);
    }
    assert_string_equal(tephra_world_find_effect(world, "fire")->name, "base:fire");
    assert_null(tephra_world_find_effect(world, "ice"));
    assert_contains(tephra_world_last_error(world), "\"base:ice\" (did you mean \"mod:ice\"?)");
    tephra_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_payloads_follow_the_base_in_the_order_of_the_modules),
        WORLD_TEST(test_a_bad_payload_is_refused_with_its_cause),
        WORLD_TEST(test_a_bad_setting_is_refused_with_its_cause),
        WORLD_TEST(test_a_bad_emitter_is_refused_with_its_cause),
        WORLD_TEST(test_a_descriptor_from_an_earlier_header_gets_the_defaults),
        cmocka_unit_test(test_a_bare_name_means_the_default_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
