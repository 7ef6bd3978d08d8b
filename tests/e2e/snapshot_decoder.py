"""Decodes snapshots as docs/protocol.md describes them, and knows nothing of the C code.

It checks that page, so change it only to follow the page. Names are the page's.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

WRAP = 2**32
FIXED_MAX = 2**29
KEPT_MAX = 32
PLAYING = 0
PAUSE = 0
WAVES_SECTION, PENS_SECTION, CATCHES_SECTION, MARKS_SECTION = 1, 2, 3, 4


class Malformed(Exception):
    """The snapshot ends early or breaks a stated limit."""


def within(value, lowest, highest):
    if not lowest <= value <= highest:
        raise Malformed(f"{value} is not from {lowest} to {highest}")
    return value


def divide(a, b):
    """The page's a ÷ b, for a positive b."""
    return a // b if a >= 0 else -(-a // b)


def rounded(value, grain):
    return max(-FIXED_MAX, min(FIXED_MAX, grain * ((value + grain // 2) // grain)))


class Bits:
    def __init__(self, data):
        self.number = int.from_bytes(data, "little")
        self.size = 8 * len(data)
        self.at = 0

    def bits(self, count):
        if self.at + count > self.size:
            raise Malformed("the snapshot ends early")
        value = (self.number >> self.at) % 2**count
        self.at += count
        return value

    def flag(self):
        return self.bits(1) == 1

    def unsigned(self, k):
        width = k
        while not self.flag():
            width += 1
        return within(2**width + self.bits(width) - 2**k, 0, WRAP - 1)

    def signed(self, k):
        u = self.unsigned(k)
        return u // 2 if u % 2 == 0 else -(u + 1) // 2

    def delta(self, expected, k):
        return (expected + self.signed(k)) % WRAP

    def fixed(self, expected, grain, k):
        return within(expected + grain * self.signed(k), -FIXED_MAX, FIXED_MAX)

    def size_on(self, expected, grain, k):
        """A `fixed` that is not negative."""
        return within(self.fixed(expected, grain, k), 0, FIXED_MAX)

    def vec(self, expected, grain, k):
        return tuple(self.fixed(coordinate, grain, k) for coordinate in expected)

    def id(self):
        return within(self.unsigned(10), 1, WRAP - 1)

    def byte(self, k):
        """An `unsigned` that is at most 255."""
        return within(self.unsigned(k), 0, 255)

    def align(self):
        self.bits(-self.at % 8)


ORIGIN = (0, 0)


@dataclass
class Snake:
    id: int = 0
    tick: int = 0
    player: int = 0
    newest: int = 0
    points: tuple = ()  # The oldest first.
    position: tuple = ORIGIN
    turn: int = 0
    angle: int = 0
    length: int = 0
    growth: int = 0
    meals: int = 0
    shielded: bool = False


@dataclass
class Creature:
    id: int = 0
    tick: int = 0
    kind: int = 0
    state: int = 0
    speed: int = 0
    run_speed: int = 0
    position: tuple = ORIGIN
    velocity: tuple = ORIGIN
    marks: int = 0


@dataclass
class Prop:
    id: int
    kind: int
    position: tuple
    radius: int
    announced: bool
    player: int
    cause: int


class Waves(NamedTuple):
    wave: int = 0
    quota: int = 0
    quota_eaten: int = 0
    lives: int = 0
    combo: int = 0
    night: int = 0


class Pen(NamedTuple):
    snake: int
    number: int
    newest: int
    pieces: int
    size: int


@dataclass
class Snapshot:
    tick: int = 0
    round: int = 0
    snakes: tuple = ()
    creatures: tuple = ()
    props: tuple = ()
    phase: int = 0
    elapsed_ticks: int = 0
    limit_ticks: int = 0
    player: int = 0
    snake: int = 0
    score: int = 0
    head_position: tuple = ORIGIN
    head_angle: int = 0
    lay_phase: int = 0
    hunger: int = 0
    respawn_ticks: int = 0
    watched: int = 0
    centre: tuple = ORIGIN
    report: tuple = None  # input_tick and waited_ms.
    waves: Waves = Waves()
    pens: tuple = ()
    catches: tuple = (0, 0)  # catches and last_style.


def beyond(p, q, quarters):
    return tuple(rounded(b + divide((b - a) * quarters, 4), 2048) for a, b in zip(p, q))


def extend(stream, points, count):
    """Continues the points past their end: `newer`, or `older` if they are reversed."""
    points = list(points)
    for _ in range(count):
        points.append(stream.vec(beyond(points[-2], points[-1], 4), 2048, 1))
    return tuple(points)


def read_head(stream, snake, age):
    quarters = stream.bits(2)
    snake.position = stream.vec(beyond(*snake.points[-2:], quarters), 2048, 0)
    turn = within(stream.fixed(snake.turn, 128, 0), -32768, 32768)
    swept = rounded(divide((snake.turn + turn) * min(age, 255), 2), 256)
    snake.angle = (snake.angle + swept + stream.fixed(0, 256, 2 if age > 4 else 0)) % 65536
    snake.turn = turn


def read_details(stream, snake):
    snake.length = stream.size_on(snake.length, 4096, 0)
    snake.growth = stream.size_on(0, 4096, 5)
    snake.meals = stream.delta(snake.meals, 0)
    snake.shielded = stream.flag()


class Snakes:
    @staticmethod
    def new(stream, tick):
        snake = Snake(stream.id(), tick, player=stream.unsigned(5), newest=stream.unsigned(8))
        count = within(stream.unsigned(4), 2, 8192)
        first = stream.vec(ORIGIN, 2048, 12)
        second = stream.vec(first, 2048, 5)
        snake.points = extend(stream, (first, second), count - 2)[::-1]
        read_head(stream, snake, 0)
        read_details(stream, snake)
        return snake

    @staticmethod
    def same(b, tick):
        raise Malformed("a snake is never the same")

    @staticmethod
    def update(stream, b, tick):
        age = (tick - b.tick) % WRAP
        added = stream.delta((age + 3) // 4, 0)
        count = stream.delta(len(b.points) + added, 0) if stream.flag() else len(b.points)
        within(count, 2, 8192)
        within(added, 0, count - 2)
        points = extend(stream, b.points, added)
        points = extend(stream, points[::-1], count - len(points))[:count][::-1]
        snake = replace(b, tick=tick, newest=(b.newest + added) % WRAP, points=points)
        read_head(stream, snake, age)
        if stream.flag():
            read_details(stream, snake)
        return snake


def creature_age(b, tick):
    return max(1, min(65535, (tick - b.tick) % WRAP))


def ahead(b, velocity, age):
    return tuple(
        rounded(at + divide((before + now) * age, 2), 1024)
        for at, before, now in zip(b.position, b.velocity, velocity)
    )


class Creatures:
    @staticmethod
    def new(stream, tick):
        creature = Creature(stream.id(), tick, kind=stream.byte(0), state=stream.byte(1))
        creature.speed = stream.size_on(0, 4096, 7)
        creature.run_speed = stream.size_on(creature.speed, 4096, 7)
        creature.position = stream.vec(ORIGIN, 1024, 12)
        creature.velocity = stream.vec(ORIGIN, 512, 1)
        return creature

    @staticmethod
    def same(b, tick):
        return replace(b, tick=tick, position=ahead(b, b.velocity, creature_age(b, tick)))

    @staticmethod
    def update(stream, b, tick):
        age = creature_age(b, tick)
        creature = replace(b, tick=tick)
        if stream.flag():
            creature.position = stream.vec(ahead(b, b.velocity, age), 1024, 0)
        elif stream.flag():
            creature.position = stream.vec(ahead(b, b.velocity, age), 1024, 2)
            moves = zip(b.position, creature.position)
            creature.velocity = tuple(rounded(divide(to - at, age), 512) for at, to in moves)
        else:
            if stream.flag():
                creature.state = stream.byte(1)
            if creature.state == PAUSE:
                creature.velocity = stream.vec(ORIGIN, 512, 0)
            else:
                creature.velocity = stream.vec(b.velocity, 512, 2)
            creature.position = stream.vec(ahead(b, creature.velocity, age), 1024, 1)
        return creature


class Props:
    @staticmethod
    def new(stream, tick):
        return Prop(
            id=stream.id(),
            kind=stream.byte(2),
            position=stream.vec(ORIGIN, 2048, 12),
            radius=stream.size_on(0, 2048, 6),
            announced=stream.flag(),
            player=stream.unsigned(3),
            cause=stream.byte(1),
        )

    @staticmethod
    def same(b, tick):
        return b

    @staticmethod
    def update(stream, b, tick):
        return replace(b, announced=stream.flag())


def read_list(stream, sort, baseline, tick):
    entities = []
    all_same = stream.flag()
    for b in baseline:
        if all_same or stream.flag():
            entities.append(sort.same(b, tick))
        elif stream.flag():
            entities.append(sort.update(stream, b, tick))
        elif not stream.flag():
            entities.append(b)
    for _ in range(stream.unsigned(0)):
        entities.append(sort.new(stream, tick))
    return tuple(entities)


def read_clock(stream, now, b):
    if not stream.flag():
        now.phase = stream.unsigned(0)
        now.elapsed_ticks = stream.unsigned(12)
        now.limit_ticks = stream.unsigned(12)
    elif b.phase == PLAYING:
        now.elapsed_ticks = (b.elapsed_ticks + now.tick - b.tick) % WRAP


def read_alive(stream, now, b):
    own = next((snake for snake in now.snakes if snake.id == now.snake), Snake())
    now.head_position = stream.vec(own.position, 1, 11)
    now.head_angle = (own.angle + stream.signed(8)) % 65536
    now.lay_phase = stream.unsigned(2)
    now.hunger = stream.fixed(b.hunger, 16, 1)
    now.respawn_ticks, now.watched, now.centre = 0, 0, now.head_position


def read_watching(stream, now, b):
    now.head_position, now.head_angle, now.lay_phase, now.hunger = ORIGIN, 0, 0, 0
    now.respawn_ticks = stream.unsigned(0)
    now.watched = stream.delta(b.watched, 0)
    now.centre = stream.vec([rounded(at, 4096) for at in b.centre], 4096, 2)


def read_status(stream, now, b):
    read_clock(stream, now, b)
    if stream.flag():
        now.player = stream.delta(b.player, 0)
        now.snake = stream.delta(b.snake, 0)
        now.score = stream.delta(b.score, 4)
    if now.snake != 0:
        read_alive(stream, now, b)
    else:
        read_watching(stream, now, b)
    now.report = (stream.delta(now.tick, 2), stream.unsigned(5)) if stream.flag() else None
    stream.align()


def read_pens(stream):
    return tuple(Pen(*(stream.unsigned(k) for k in (10, 3, 10, 6, 1)))
                 for _ in range(within(stream.unsigned(0), 0, 131072)))


def read_marks(stream, creatures):
    creatures, following = list(creatures), 0
    for _ in range(stream.unsigned(1)):
        index = within(following + stream.unsigned(2), 0, len(creatures) - 1)
        creatures[index] = replace(creatures[index], marks=stream.byte(3))
        following = index + 1
    return tuple(creatures)


def read_sections(stream, now):
    while stream.at < stream.size:
        section_id, size = stream.unsigned(7), stream.unsigned(7)
        stream.align()
        section = Bits(stream.bits(8 * size).to_bytes(size, "little"))
        if section_id == WAVES_SECTION:
            now.waves = Waves(*(section.unsigned(k) for k in (3, 3, 3, 3, 3, 0)))
        elif section_id == PENS_SECTION:
            now.pens = read_pens(section)
        elif section_id == CATCHES_SECTION:
            now.catches = (section.unsigned(4), section.unsigned(2))
        elif section_id == MARKS_SECTION:
            now.creatures = read_marks(section, now.creatures)


class Receiver:
    """One connection's snapshots, in the order of their arrival."""

    def __init__(self):
        self.round = None
        self.kept = []

    def start_round(self, number):
        self.round = number % 256
        self.kept = []

    def decode(self, packet):
        """Returns a Snapshot, or None for one that is dropped with no error."""
        stream = Bits(packet)
        b, now = self._read_header(stream)
        if b is None or now.round != self.round or not self._is_newest(now.tick):
            return None
        now.snakes = read_list(stream, Snakes, b.snakes, now.tick)
        now.creatures = read_list(stream, Creatures, b.creatures, now.tick)
        now.props = read_list(stream, Props, b.props, now.tick)
        read_status(stream, now, b)
        read_sections(stream, now)
        self.kept = [now] + self.kept[:KEPT_MAX - 1]
        return now

    def _read_header(self, stream):
        if stream.flag():
            return Snapshot(), Snapshot(tick=stream.bits(32), round=stream.bits(8))
        low_byte = stream.bits(8)
        age = within(stream.unsigned(3), 1, 127)
        for b in self.kept:
            if b.tick % 256 == low_byte:
                return b, replace(b, tick=(b.tick + age) % WRAP)
        return None, None

    def _is_newest(self, tick):
        return not self.kept or 0 < (tick - self.kept[0].tick) % WRAP < WRAP // 2
