#include "streaming/words.h"

#include <stdio.h>
#include <string.h>

static uint32_t hash_of(tp_word_class sort, const char *text)
{
    return tp_hash_bytes(sort, text, strlen(text));
}

tp_word *tp_words_find(const tp_words *words, tp_word_class sort, const char *text)
{
    for (tp_probe probe = tp_index_probe(&words->index, hash_of(sort, text));
         tp_probe_next(&probe);)
    {
        tp_word *word = words->all[probe.item];
        if (word->sort == sort && strcmp(word->text, text) == 0)
            return word;
    }
    return NULL;
}

tp_word *tp_words_add(tp_words *words, tp_word_class sort, const char *text)
{
    tp_context *context = words->arena.context;
    tp_word *word = tp_words_find(words, sort, text);
    if (word)
        return word;
    const char *kept = tp_arena_string(&words->arena, text);
    word = kept ? tp_arena_array(&words->arena, 1, sizeof *word) : NULL;
    if (!word ||
        !tp_reserve(context, &words->all, &words->capacity, words->count + (size_t)1,
                    sizeof(void *)) ||
        !tp_index_add(&words->index, context, hash_of(sort, text), words->count))
        return NULL;
    *word = (tp_word){.text = kept, .sort = sort};
    words->all[words->count++] = word;
    return word;
}

struct tp_scene *tp_words_scene(const tp_words *words, const char *name)
{
    const tp_word *word = NULL;
    if (*words->default_pack && !strchr(name, ':'))
    {
        char full[TP_MESSAGE_SIZE];
        snprintf(full, sizeof full, "%s:%s", words->default_pack, name);
        word = tp_words_find(words, TP_WORD_SCENE, full);
    }
    if (!word || !word->scene)
        word = tp_words_find(words, TP_WORD_SCENE, name);
    return word ? word->scene : NULL;
}

void tp_words_suggest(const tp_words *words, tp_word_class sort, tp_suggestion *suggestion)
{
    for (uint32_t i = 0; i < words->count; i++)
        if (words->all[i]->sort == sort && (sort != TP_WORD_SCENE || words->all[i]->scene))
            tp_suggestion_offer(suggestion, words->all[i]->text);
}

void tp_words_destroy(tp_words *words)
{
    tp_context *context = words->arena.context;
    tp_index_destroy(&words->index, context);
    tp_release(context, words->all, words->capacity * sizeof(void *));
    tp_arena_destroy(words->arena);
}
