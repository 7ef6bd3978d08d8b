/* The end of a snapshot: sections, which let it grow without leaving older receivers behind. */
#include <string.h>

#include "base/memory.h"
#include "proto/snapshot/entity.h"

typedef enum SectionId { SECTION_WAVES = 1, SECTION_PENS, SECTION_CATCH, SECTION_MARKS } SectionId;

enum {
    SECTION_ORDER = 7,
    MARK_CHANGES_MAX = 256,
    /* More than a change of marks takes, and than the rest of their section does. */
    MARK_CHANGE_BITS = 48,
    MARKS_OVERHEAD_BITS = 64,
};

/* What one section is about. Only the writer of marks has the list of those that changed. */
typedef struct SectionSource {
    SnapshotFrame *frame;
    const uint32_t *changed;
    uint32_t changed_count;
} SectionSource;

/* A writer that is out of room still counts, which is how a section is measured. */
static bool goes_on(const BitStream *stream) {
    return stream_ok(stream) || !stream_is_reading(stream);
}

static bool waves_differ(const ViewRound *a, const ViewRound *b) {
    return a->wave != b->wave || a->quota != b->quota || a->quota_eaten != b->quota_eaten ||
           a->lives != b->lives || a->combo != b->combo || a->night != b->night;
}

static void code_waves(BitStream *stream, const SectionSource *section) {
    ViewRound *round = &section->frame->snapshot.view.round;
    stream_unsigned(stream, &round->wave, 3);
    stream_unsigned(stream, &round->quota, 3);
    stream_unsigned(stream, &round->quota_eaten, 3);
    stream_unsigned(stream, &round->lives, 3);
    stream_unsigned(stream, &round->combo, 3);
    stream_unsigned(stream, &round->night, 0);
}

static bool pens_differ(const View *a, const View *b) {
    return a->pen_count != b->pen_count ||
           (a->pen_count > 0 && memcmp(a->pens, b->pens, a->pen_count * sizeof(ViewPen)) != 0);
}

static void code_pen(BitStream *stream, ViewPen *pen) {
    uint32_t pieces = pen->newest - pen->oldest;
    stream_unsigned(stream, &pen->snake, ID_ORDER);
    stream_unsigned(stream, &pen->number, 3);
    stream_unsigned(stream, &pen->newest, 10);
    stream_unsigned(stream, &pieces, 6);
    stream_unsigned(stream, &pen->size, 1);
    stream_require(stream, pieces < TRAIL_POINTS_MAX);
    pen->oldest = pen->newest - pieces;
}

static void code_pens(BitStream *stream, const SectionSource *section) {
    EntityList *list = &section->frame->pens;
    View *view = &section->frame->snapshot.view;
    stream_unsigned(stream, &view->pen_count, 0);
    stream_require(stream, view->pen_count <= LIST_LENGTH_MAX);
    for (uint32_t i = 0; i < view->pen_count && goes_on(stream); i++) {
        list->items = memory_reserve(list->items, &list->capacity, i + 1, sizeof(ViewPen));
        code_pen(stream, (ViewPen *)list->items + i);
    }
    view->pens = list->items;
}

static void code_catch(BitStream *stream, const SectionSource *section) {
    ViewSelf *self = &section->frame->snapshot.view.self;
    stream_unsigned(stream, &self->catches, 4);
    stream_unsigned(stream, &self->last_style, 2);
}

static void code_marks(BitStream *stream, const SectionSource *section) {
    const EntityList *list = &section->frame->lists[LIST_CREATURES];
    uint32_t count = section->changed_count;
    stream_unsigned(stream, &count, 1);
    uint32_t next = 0;
    for (uint32_t i = 0; i < count && goes_on(stream); i++) {
        uint32_t skipped = section->changed != NULL ? section->changed[i] - next : 0;
        stream_unsigned(stream, &skipped, 2);
        stream_require(stream, skipped < list->count - next);
        if (goes_on(stream)) {
            code_word(stream, &((ViewCreature *)list->items)[next + skipped].marks, 3);
            next += skipped + 1;
        }
    }
}

static void code_section(BitStream *stream, uint32_t id, const SectionSource *section) {
    if (id == SECTION_WAVES) {
        code_waves(stream, section);
    } else if (id == SECTION_PENS) {
        code_pens(stream, section);
    } else if (id == SECTION_CATCH) {
        code_catch(stream, section);
    } else if (id == SECTION_MARKS) {
        code_marks(stream, section);
    }
    stream_align(stream);
}

static void code_section_head(BitStream *stream, uint32_t *id, uint32_t *size) {
    stream_unsigned(stream, id, SECTION_ORDER);
    stream_unsigned(stream, size, SECTION_ORDER);
    stream_align(stream);
}

static void write_section(BitStream *stream, uint32_t id, const SectionSource *section) {
    BitStream measure = stream_writer(NULL, 0);
    code_section(&measure, id, section);
    uint32_t size = (uint32_t)(measure.position / 8);
    code_section_head(stream, &id, &size);
    code_section(stream, id, section);
}

/* A creature that the baseline has keeps its marks, and a newcomer has none. */
static void write_marks(BitStream *stream, SnapshotFrame *frame, const SnapshotFrame *baseline) {
    const EntityList *list = &frame->lists[LIST_CREATURES];
    const ViewCreature *base = baseline->lists[LIST_CREATURES].items;
    size_t used = stream->position + MARKS_OVERHEAD_BITS;
    size_t room = used < stream->size * 8 ? (stream->size * 8 - used) / MARK_CHANGE_BITS : 0;
    uint32_t changed[MARK_CHANGES_MAX];
    SectionSource section = {frame, changed, 0};
    for (uint32_t i = 0; i < list->count; i++) {
        ViewCreature *creature = (ViewCreature *)list->items + i;
        bool is_known = i < list->count - list->newcomers;
        while (is_known && base->id != creature->id) {
            base++;
        }
        uint8_t assumed = is_known ? base->marks : 0;
        if (creature->marks == assumed) {
            continue;
        }
        if (section.changed_count < room && section.changed_count < MARK_CHANGES_MAX) {
            changed[section.changed_count++] = i;
        } else {
            creature->marks = assumed;
        }
    }
    if (section.changed_count > 0) {
        write_section(stream, SECTION_MARKS, &section);
    }
}

void sections_write(BitStream *stream, SnapshotFrame *frame, const SnapshotFrame *baseline,
                    bool has_marks) {
    const View *view = &frame->snapshot.view;
    const View *base = &baseline->snapshot.view;
    const SectionSource section = {.frame = frame};
    if (waves_differ(&view->round, &base->round)) {
        write_section(stream, SECTION_WAVES, &section);
    }
    if (pens_differ(view, base)) {
        write_section(stream, SECTION_PENS, &section);
    }
    if (view->self.catches != base->self.catches ||
        view->self.last_style != base->self.last_style) {
        write_section(stream, SECTION_CATCH, &section);
    }
    /* A draft that has overflowed is written again, and must still have its marks then. */
    if (has_marks && stream_ok(stream)) {
        write_marks(stream, frame, baseline);
    }
}

/* Unknown sections, and whatever follows the known fields of a known one, are a newer server's. */
void sections_read(BitStream *stream, SnapshotFrame *frame) {
    while (stream_ok(stream) && stream_bytes_left(stream) > 0) {
        uint32_t id = 0;
        uint32_t size = 0;
        code_section_head(stream, &id, &size);
        BitStream section = stream_take(stream, size);
        code_section(&section, id, &(SectionSource){.frame = frame});
        stream_require(stream, stream_ok(&section));
    }
}
