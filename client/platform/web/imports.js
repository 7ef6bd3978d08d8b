// The functions of browser.h, for Emscripten's linker. They only convert between C's values and
// JavaScript's: the work is done by the modules that page/main.js passes in as `Module.page`.
mergeInto(LibraryManager.library, {
    // The linker cannot see that this file and SDL's sound call these, so it is told to keep them.
    browser_helpers__deps: ["$giveText", "$bytesAt", "$autoResumeAudioContext", "$dynCall"],
    browser_helpers: function () {},
    $giveText: function (text) {
        return typeof text === "string" ? allocateUTF8(text) : 0;
    },
    $bytesAt: function (pointer, size) {
        return HEAPU8.subarray(pointer, pointer + size);
    },

    browser_query: function (key) {
        return giveText(Module.page.query.get(UTF8ToString(key)));
    },
    browser_goes_straight_in: function () {
        return Module.page.goesStraightIn;
    },
    browser_server_name: function () {
        return giveText(Module.page.server.name);
    },
    browser_server_host: function () {
        return giveText(Module.page.server.host);
    },
    browser_server_link: function () {
        return giveText(Module.page.server.link);
    },
    browser_server_port: function () {
        return Module.page.server.port;
    },
    browser_server_is_locked: function () {
        return Module.page.server.isLocked;
    },
    browser_server_is_hub: function () {
        return Module.page.server.isHub;
    },
    browser_open_page: function (url) {
        Module.page.player.openPage(UTF8ToString(url));
    },
    browser_take_notice: function () {
        return giveText(Module.page.player.notices.shift());
    },
    browser_take_replay: function () {
        return giveText(Module.page.replays.toWatch.shift());
    },
    browser_copy_text: function (text) {
        return Module.page.player.copyText(UTF8ToString(text));
    },

    browser_set_full_screen: function (fullScreen) {
        Module.page.screen.setFullScreen(Boolean(fullScreen));
    },
    browser_is_full_screen: function () {
        return Module.page.screen.isFullScreen();
    },
    browser_prefers_touch: function () {
        return Module.page.screen.prefersTouch();
    },
    browser_insets: function (sides) {
        HEAPF32.set(Module.page.screen.insets(), sides >> 2);
    },

    browser_file_has: function (place) {
        return Module.page.files.has(UTF8ToString(place));
    },
    browser_file_read: function (place, size) {
        var bytes = Module.page.files.read(UTF8ToString(place));
        var copy = bytes ? _malloc(bytes.length + 1) : 0;
        if (copy) {
            HEAPU8.set(bytes, copy);
            HEAPU8[copy + bytes.length] = 0;
            HEAPU32[size >> 2] = bytes.length;
        }
        return copy;
    },
    browser_file_write: function (place, bytes, size) {
        return giveText(Module.page.files.write(UTF8ToString(place), bytesAt(bytes, size)));
    },
    browser_file_remove: function (place) {
        Module.page.files.remove(UTF8ToString(place));
    },
    browser_export_player: function () {
        Module.page.files.exportPlayer();
    },
    browser_import_player: function () {
        Module.page.files.importPlayer();
    },

    browser_replay_append: function (place, bytes, size, limit) {
        return Module.page.replays.append(UTF8ToString(place), bytesAt(bytes, size).slice(), limit);
    },
    browser_replay_has: function (place) {
        return Module.page.replays.has(UTF8ToString(place));
    },
    browser_replay_read: function (place, offset, bytes, size) {
        return Module.page.replays.read(UTF8ToString(place), offset, bytesAt(bytes, size));
    },
    browser_replay_at: function (index, time) {
        var replay = Module.page.replays.at(index);
        HEAPF64[time >> 3] = replay ? replay.time : 0;
        return giveText(replay && replay.place);
    },
    browser_replay_download: function (place) {
        Module.page.replays.download(UTF8ToString(place));
    },
    browser_replay_pick: function () {
        Module.page.replays.pick();
    },

    browser_call_start: function (route, json, timeoutMs, replyMax) {
        return Module.page.calls.start(
            UTF8ToString(route), json ? UTF8ToString(json) : null, timeoutMs, replyMax);
    },
    browser_call_take: function (call, numbers) {
        var reply = Module.page.calls.take(call);
        HEAPU32.set(reply ? [reply.status, reply.retryAfterSeconds] : [], numbers >> 2);
        return giveText(reply && reply.body);
    },
    browser_call_end: function (call) {
        Module.page.calls.end(call);
    },

    browser_ping_start: function (member) {
        return Module.page.ping.start(UTF8ToString(member));
    },
    browser_ping_take: function (ping) {
        return Module.page.ping.take(ping);
    },

    browser_note_destination: function (member, room, party, opensParty, spectate, plan) {
        Module.page.link.noteDestination({
            member: UTF8ToString(member),
            room: UTF8ToString(room),
            party: UTF8ToString(party),
            opensParty: Boolean(opensParty),
            spectate: Boolean(spectate),
            plan: UTF8ToString(plan),
        });
    },
    browser_go_to_hub: function (url) {
        Module.page.link.goToHub(UTF8ToString(url));
    },
    browser_link_open: function (member) {
        return Module.page.link.open(UTF8ToString(member));
    },
    browser_link_send: function (link, channel, packet, size) {
        Module.page.link.send(link, channel, bytesAt(packet, size).slice());
    },
    browser_link_close: function (link) {
        Module.page.link.close(link);
    },
    browser_link_next: function (link, bytes, size) {
        var event = Module.page.link.next(link);
        if (!event) {
            return 0;
        }
        var kept = event.bytes.subarray(0, HEAPU32[size >> 2]);
        HEAPU8.set(kept, bytes);
        HEAPU32[size >> 2] = kept.length;
        return event.kind;
    },

    browser_text_width: function (text, length, pixels, bold) {
        return Module.page.text.measure({text: UTF8ToString(text, length), pixels, bold});
    },
    browser_text_draw: function (text, pixels, bold, rgb, outline, x, y, width, height, rgba) {
        var line = {text: UTF8ToString(text), pixels, bold};
        HEAPU8.set(Module.page.text.draw(line, rgb, outline, {x, y, width, height}), rgba);
    },

    browser_field_edit: function (name, placeholder, text, secret, box) {
        return giveText(Module.page.field.edit({
            name: UTF8ToString(name),
            placeholder: UTF8ToString(placeholder),
            text: UTF8ToString(text),
            secret: Boolean(secret),
            box: Array.from(HEAPF32.subarray(box >> 2, (box >> 2) + 7)),
        }));
    },
});
