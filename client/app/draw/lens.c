#include "client/app/draw/lens.h"

#include "base/random.h"
#include "client/app/draw/shapes.h"

Lens lens_for_scene(Canvas *canvas, const Scene *scene, Rect frame, float scale,
                    bool reduced_motion) {
    return (Lens){.canvas = canvas,
                  .frame = frame,
                  .camera = scene->camera,
                  .scale = scale,
                  .ground_scale = scale,
                  .period = scene->wraps ? scene->arena_size : (Point){0, 0},
                  .seconds = scene->seconds,
                  .reduced_motion = reduced_motion};
}

/* The whole periods by which an offset from the camera can move and still be within `limit`. */
static void laps_within(float offset, float limit, float period, int *first, int *last) {
    if (period > 0) {
        *first = (int)ceilf((-limit - offset) / period);
        *last = (int)floorf((limit - offset) / period);
    } else {
        *first = 0;
        *last = fabsf(offset) <= limit ? 0 : -1;
    }
}

static CellRange laps_of_box(const Lens *lens, Rect box) {
    Rect view = lens_view(lens);
    Point offset = point_minus(rect_center(box), lens->camera);
    CellRange laps;
    laps_within(offset.x, (view.w + box.w) / 2, lens->period.x, &laps.first_column,
                &laps.last_column);
    laps_within(offset.y, (view.h + box.h) / 2, lens->period.y, &laps.first_row, &laps.last_row);
    return laps;
}

CellRange lens_laps_around(const Lens *lens, const Point *points, uint32_t count, float reach) {
    Point low = points[0];
    Point high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = (Point){SDL_min(low.x, points[i].x), SDL_min(low.y, points[i].y)};
        high = (Point){SDL_max(high.x, points[i].x), SDL_max(high.y, points[i].y)};
    }
    Rect box = {low.x, low.y, high.x - low.x, high.y - low.y};
    return laps_of_box(lens, rect_inset(box, -reach));
}

Lens lens_on_lap(const Lens *lens, int column, int row) {
    Lens moved = *lens;
    moved.camera.x -= (float)column * lens->period.x;
    moved.camera.y -= (float)row * lens->period.y;
    return moved;
}

Images lens_images(const Lens *lens, Point position, float reach) {
    CellRange laps = laps_of_box(lens, rect_around(position, 2 * reach, 2 * reach));
    Images images;
    images.count = 0;
    for (int y = laps.first_row; y <= laps.last_row; y++) {
        for (int x = laps.first_column; x <= laps.last_column && images.count < IMAGES_MAX; x++) {
            Lens lap = lens_on_lap(lens, x, y);
            images.at[images.count++] = lens_point(&lap, position);
        }
    }
    return images;
}

void lens_draw_shadow(const Lens *lens, Point at, float radius, float height) {
    float reach = radius * lens->scale * 1.4F;
    draw_glow(lens->canvas, point_plus(at, lens_shadow_offset(lens, height)), (Point){reach, reach},
              color_fade(COLOR_SHADOW, 0.55F));
}

float lens_sway(const Lens *lens, float per_second, uint32_t seed) {
    return lens->reduced_motion ? 0
                                : 2 * pulse(lens->seconds + 100 * chance(seed, 0), per_second) - 1;
}

float lens_spin(const Lens *lens, double radians_per_second) {
    return lens->reduced_motion ? 0 : (float)fmod(lens->seconds * radians_per_second, FULL_TURN);
}

float chance(uint32_t seed, uint32_t purpose) {
    uint64_t bits = random_mix(((uint64_t)seed << 32 | purpose) + 1);
    return (float)(bits >> 40) / (float)(1 << 24);
}

Lattice lens_lattice(const Lens *lens, float spacing) {
    if (lens->period.x <= 0 || lens->period.y <= 0) {
        return (Lattice){.cell = {spacing, spacing}};
    }
    int columns = SDL_max((int)(lens->period.x / spacing), 1);
    int rows = SDL_max((int)(lens->period.y / spacing), 1);
    Point cell = {lens->period.x / (float)columns, lens->period.y / (float)rows};
    return (Lattice){cell, columns, rows};
}

CellRange lattice_cells_in(Lattice lattice, Rect world) {
    return (CellRange){
        (int)floorf(world.x / lattice.cell.x), (int)floorf((world.x + world.w) / lattice.cell.x),
        (int)floorf(world.y / lattice.cell.y), (int)floorf((world.y + world.h) / lattice.cell.y)};
}

static uint32_t wrapped_index(int index, int count) {
    return (uint32_t)(count > 0 ? (index % count + count) % count : index);
}

uint32_t lattice_seed(Lattice lattice, int column, int row) {
    return wrapped_index(column, lattice.columns) * 65521U + wrapped_index(row, lattice.rows);
}

Point lattice_spot(Lattice lattice, int column, int row) {
    enum { ACROSS = 1000, UP };
    uint32_t seed = lattice_seed(lattice, column, row);
    return (Point){((float)column + chance(seed, ACROSS)) * lattice.cell.x,
                   ((float)row + chance(seed, UP)) * lattice.cell.y};
}
