"""Holds each part to the table in docs/architecture.md: what it includes, and what it calls.

Each test checks the project, and then plants faults in a copy of it, which the check must find.
"""

import collections
import copy
import graphlib
import re
import unittest

import project as projects

SIM_VALUES = {f"sim/{name}.h" for name in
              ("arena", "command", "geometry", "kinds", "loop", "motion",
               "rules", "view", "species",
               "mode_table", "rank")}
FORMATS = {"base/", "proto/", *SIM_VALUES}
EDGE = {*FORMATS, "os/", "config/", "proto/io/"}
SERVER = {"server/core/server.h", "server/core/settings.h", "server/room/results.h"}
CLIENT = {"client/core/", "client/link/"}

# The headers that a part may use besides its own: those of a whole part, or single files. It may
# call only what they declare.
MAY_USE = {
    "shared/base": set(),
    "shared/sim": {"base/"},
    "shared/bot": {"base/", *SIM_VALUES},
    "shared/library": {"base/", "sim/", "bot/bot.h"},
    "shared/os": {"base/"},
    "shared/config": {"base/", "os/"},
    "proto": FORMATS,
    "proto/io": EDGE,
    "shared/scenario": {*FORMATS, "sim/", "bot/bot.h", "config/"},
    "server/room": {*FORMATS, "sim/", "bot/bot.h", "scenario/scripted_match.h"},
    "server/session": {"base/", "proto/"},
    "server/core": {*FORMATS, "sim/", "scenario/scripted_match.h", "server/room/",
                    "server/session/"},
    "server/link": EDGE - SIM_VALUES,
    "server/host": {*EDGE, *SERVER, "server/link/"},
    "server/hub": {*EDGE, "server/host/", "server/link/websocket/websocket_link.h"},
    "client/core": {*FORMATS, "bot/bot.h"},
    "client/link": {*EDGE, *SERVER, "client/core/", "scenario/lesson.h", "scenario/reader.h"},
    "client/app": {*EDGE, *CLIENT, "client/platform/", "bot/bot.h", "scenario/lesson.h",
                   "scenario/reader.h"},
    "client/platform": {*EDGE, *CLIENT, "client/app/"},
    "tools": {*EDGE, *CLIENT, "sim/", "bot/", "server/core/", "server/host/", "server/link/",
              "server/room/", "scenario/"},
}
PRIVATE_HEADERS = {"sim/state.h", "server/room/state.h", "server/core/state.h",
                   "client/core/client_state.h"}

# These have no I/O and no global variables.
INNER = {"shared/base", "shared/sim", "shared/bot", "proto", "server/room", "server/session",
         "server/core", "client/core"}
PURE_SYSTEM_HEADERS = {"inttypes.h", "limits.h", "math.h", "stdarg.h", "stdbool.h", "stddef.h",
                       "stdint.h", "stdio.h", "stdlib.h", "string.h"}
CODEC_HEADERS = {"sodium.h", "utf8proc.h", "xxhash.h", "zstd.h"}

SOCKETS = (r"socket|bind|connect|listen|accept4?|send(to|m?msg)?|recv(from|m?msg)?|getaddrinfo"
           r"|getifaddrs|(enet|uv|curl)_\w+")
THREADS = r"(pthread|thrd)_\w+|SDL_\w*(Thread|Mutex|Cond|Sem)\w*|v?fork|exec[lv]\w*|posix_spawnp?"
FILES = (r"f?open(at|dir)?|p?read|p?write|[fl]?stat(at)?|f?access(at)?|(mkdir|rename|unlink)(at)?"
         r"|remove|(read|scan)dir|SDL_(RWFromFile|LoadFile)")
WAITS = r"\w*sleep|p?poll|p?select|wait(pid)?|SDL_(Delay|WaitEvent\w*)"
AMBIENT = r"fread|fwrite|f?puts|f?printf|time|clock(_gettime)?|gettimeofday|getenv|s?rand|random"

# Words that a part has no business with, whichever header may bring them in.
NEVER_NAMES = {
    "server/room": r"Session|Server|PublicKey|KeyPair|Secure\w+|(secure|key)_\w+(?=\()",
    "server/session": r"Room|Server|World",
    "server/link": r"Room|Session|Server|World",
    "server/host": r"World",
    "server/hub": r"Room|Session|Server|World",
    "client/core": r"World|Server",
    "client/app": r"World",
}

SERVER_LIBRARIES = {"rs_server_host", "rs_server_link", "microhttpd", "sqlite3", "uv"}
SCREENS = "client/app/screens/"


def part_of(path):
    """Takes a path from the root, or a header as it is included."""
    path = path if path.startswith(projects.FOLDERS) else f"shared/{path}"
    return max((part for part in MAY_USE if path.startswith(f"{part}/")), key=len, default=None)


def may_use(path, header):
    header = header.removeprefix("shared/")
    if part_of(path) == part_of(header):
        return True
    whole_part = f"{part_of(header)}/".removeprefix("shared/")
    return header not in PRIVATE_HEADERS and bool(
        {header, whole_part} & MAY_USE.get(part_of(path), set()))


def forbidden_includes(project):
    return [f"{path} includes {header}" for path in project.texts
            for header in project.includes(path)
            if header != "ratsnake.h" and not (part_of(path) and may_use(path, header))]


def forbidden_calls(project):
    declared_in = collections.defaultdict(set)
    for header in (path for path in project.texts if path.endswith(".h")):
        for name in re.findall(r"\w+", project.code(header)):
            declared_in[name].add(header)
    return [f"{path} uses {name} of {home}" for path, name, home in project.references()
            if part_of(path) != part_of(home) and not any(
                may_use(path, header) for header in declared_in[name]
                if part_of(header) == part_of(home) or home.startswith(f"{part_of(header)}/")
                or header.startswith("client/platform/"))]


def system_headers_inside(project):
    return [f"{path} includes <{header}>" for path in project.texts if part_of(path) in INNER
            for header in project.includes(path, "<") if header not in PURE_SYSTEM_HEADERS
            and (path.startswith("shared") or header not in CODEC_HEADERS)]


def calls_from(project, parts, *patterns):
    # The C library has checked and large-file variants of its functions.
    pattern = re.compile(rf"(__)?({'|'.join(patterns)})(64)?(_chk|_2)?")
    return [f"{path} calls {name}" for path, symbols in project.symbols.items()
            if part_of(path) in parts for name in sorted(symbols.used) if pattern.fullmatch(name)]


def outside_world_inside(project):
    return calls_from(project, INNER - {"shared/base"}, SOCKETS, THREADS, FILES, WAITS, AMBIENT,
                      r"SDL_\w+")


def system_calls_in_the_app(project):
    """The project's own functions count too, if they lead to such a call other than through
    client/link or client/platform."""
    direct = calls_from(project, MAY_USE, SOCKETS, THREADS, FILES, WAITS)
    impure = {line.split()[0] for line in direct}
    return [line for line in direct if line.startswith("client/app/")] + [
        f"{path} calls {name} of {home}" for path, name, home in project.references()
        if part_of(path) == "client/app" and home in impure
        and home.startswith(("shared/os/", "proto/io/"))]


def global_variables(project):
    return [f"{path} has {name}" for path, symbols in project.symbols.items()
            if part_of(path) in INNER for name in sorted(symbols.writable)]


def words_in(project, patterns):
    return [f"{path} has {word}" for path in project.texts if part_of(path) in patterns
            for word in sorted({match[0] for match in re.finditer(
                rf"\b({patterns[part_of(path)]})\b", project.code(path))})]


def floating_point(project):
    return words_in(project, dict.fromkeys(("shared/base", "shared/sim", "shared/bot"),
                                           r"float|double|\d+\.\d*f?"))


def foreign_names(project):
    return words_in(project, NEVER_NAMES)


def foreign_libraries(project):
    client, server = project.libraries["ratsnake"], project.libraries["ratsnake-server"]
    assert "SDL2" in client and "uv" in server, project.libraries
    return sorted(client & SERVER_LIBRARIES) + sorted(
        name for name in server if name.startswith(("SDL", "rs_client", "rs_app")))


def circles(project):
    needs = collections.defaultdict(dict)
    for path, name, home in project.references():
        if not (path.startswith(SCREENS) and home.startswith(SCREENS)):
            needs[path].setdefault(home, name)
    found = []
    while True:
        try:
            graphlib.TopologicalSorter(needs).prepare()
            return found
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            found.append(", ".join(f"{path} uses {needs[path].pop(home)}"
                                   for path, home in zip(circle, circle[1:])))


def type_names(code):
    tags = re.findall(r"\b(?:struct|union|enum) (\w+) \{", code)
    count = 1
    while count:
        code, count = re.subn(r"\{[^{}]*\}", "@", code)
    aliases = (re.search(r"\(\*(\w+)\)|(\w+)(?:\[.*\]|\(.*\))?$", text.strip(), re.S)
               for text in re.findall(r"\btypedef\b([^;]*);", code)
               if not re.fullmatch(r" (struct|union) (\w+) \2", text))
    return {*tags, *(alias[1] or alias[2] for alias in aliases)}


def twins(names_by_path):
    homes = collections.defaultdict(list)
    for path, names in names_by_path:
        for name in names:
            homes[name].append(path)
    return [f"{name}: {' '.join(paths)}" for name, paths in sorted(homes.items()) if len(paths) > 1]


def twin_types(project):
    """Each platform fills in the types that the headers of client/platform leave open."""
    left_open = {name for path in project.texts if re.fullmatch(r"client/platform/\w+\.h", path)
                 for name in re.findall(r"typedef struct (\w+) \1;", project.code(path))}

    def names(path):
        platform = re.match(r"client/platform/\w+/", path)
        return {platform[0] + name if platform and name in left_open else name
                for name in type_names(project.code(path))}
    return twins((path, names(path)) for path in project.texts)


def twin_exports(project):
    return twins((path, symbols.exported - {"main"}) for path, symbols in project.symbols.items())


def planted(folder, text="", exported=(), used=(), writable=()):
    """Returns a change that adds a file to the folder."""
    def plant(project):
        project.texts[f"{folder}/planted.c"] = text
        project.symbols[f"{folder}/planted.c"] = projects.Symbols(
            set(exported), set(used), set(writable))
    return plant


class Layers(unittest.TestCase):
    def check(self, find_faults, *changes):
        faults = find_faults(projects.load())
        for number, change in enumerate(changes):
            project = projects.Project(*map(copy.copy, vars(projects.load()).values()))
            change(project)
            self.assertNotEqual(find_faults(project), faults, f"planted fault {number} was missed")
        self.assertFalse(faults, "\n" + "\n".join(faults))

    def test_each_part_includes_only_what_it_may_use(self):
        self.check(forbidden_includes, *(
            planted(folder, f'#include "{header}"') for folder, header in [
                ("shared/os", "proto/wire.h"), ("shared/bot", "sim/world.h"),
                ("proto/link", "proto/io/address.h"), ("server/room", "server/session/session.h"),
                ("server/room", "server/core/server.h"), ("server/session", "server/room/room.h"),
                ("server/link", "server/core/server.h"), ("client/app", "sim/world.h"),
                ("client/app", "server/host/log.h"), ("tools", "sim/state.h"),
                ("server/unlisted", "base/error.h")]))

    def test_each_part_calls_only_what_its_headers_declare(self):
        self.check(forbidden_calls, planted("client/app", used=["world_step"]),
                   planted("server/link", used=["server_destroy"]),
                   planted("proto", used=["replay_folder_create"]))

    def test_the_inner_parts_include_no_system_or_window_library(self):
        self.check(system_headers_inside, planted("proto/link", "#include <sys/socket.h>"),
                   planted("shared/sim", "#include <sodium.h>"))

    def test_the_inner_parts_call_no_socket_clock_or_file(self):
        self.check(outside_world_inside, planted("proto/link", used=["sendto"]),
                   planted("server/room", used=["clock_gettime"]),
                   planted("server/session", used=["__fprintf_chk"]))

    def test_the_inner_parts_have_no_global_variables(self):
        self.check(global_variables, planted("server/room", writable=["count"]))

    def test_what_decides_a_match_uses_no_floating_point(self):
        self.check(floating_point, planted("shared/sim", "double x;"),
                   planted("shared/bot", "x * 0.5f"))

    def test_the_client_and_the_server_link_none_of_each_others_libraries(self):
        def linking(program, library):
            return lambda project: project.libraries.update(
                {program: project.libraries[program] | {library}})
        self.check(foreign_libraries, linking("ratsnake", "sqlite3"),
                   linking("ratsnake-server", "SDL2"))

    def test_no_part_names_what_it_should_know_nothing_of(self):
        self.check(foreign_names, planted("server/room", "PublicKey key;"),
                   planted("server/room", "secure_open(a);"), planted("server/session", "Room *a;"),
                   planted("server/link", "Session *a;"), planted("client/app", "World *a;"))

    def test_the_app_has_no_socket_thread_file_or_wait_of_its_own(self):
        self.check(system_calls_in_the_app, *(
            planted("client/app", used=[name])
            for name in ("socket", "pthread_create", "fopen64", "SDL_Delay", "file_read")))

    def test_no_files_call_each_other_in_a_circle(self):
        def ring(*folders):
            def plant(project):
                for i, folder in enumerate(folders):
                    following = (i + 1) % len(folders)
                    planted(folder, exported=[f"f{i}"], used=[f"f{following}"])(project)
            return plant
        self.check(circles, ring("tools/a", "tools/b", "tools/c"),
                   ring("client/app", "client/app/screens"))

    def test_no_type_name_is_defined_twice(self):
        self.check(twin_types, *(planted("tools", text) for text in (
            "typedef struct { struct { int a; } b; } Error;", "struct World { int a; };",
            "typedef int Tick[2];", "typedef void (*IniVisit)(int a);", "enum Mode { A };")),
            planted("client/platform/web", "struct ServerList { int a; };"),
            planted("client/platform/web", "struct Synthesis { int a; };"))

    def test_no_function_is_exported_twice(self):
        self.check(twin_exports, planted("tools", exported=["world_step"]))
