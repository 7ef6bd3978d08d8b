"""Expectations that compare two fields, ask for some tick, or ask when an event happened."""

import sim_tool

# Ada eats pip and then nib. Bob runs into the wall.
SCENE = sim_tool.ARENA + """
[snake.ada]
position = 0 0

[snake.bob]
position = 900 500

[mouse.pip]
position = 60 0
awareness = 0
pause_time = 9

[mouse.nib]
position = 150 0
awareness = 0
pause_time = 9

[expect]
"""
FIRST_LINE = SCENE.count("\n") + 1


class ExpectationTest(sim_tool.TestCase):
    def check(self, cases):
        """Each case is one that holds, one that fails, and what its failure says."""
        self.sim("run", self.write(SCENE + "".join(case[0] + "\n" for case in cases)))
        errors = self.sim("run", self.write(SCENE + "".join(case[1] + "\n" for case in cases)),
                          status=1).stderr
        for line, (_, text, found) in enumerate(cases, FIRST_LINE):
            self.assertIn(f"test.ini:{line}: expected {text}, but {found}", errors)

    def test_two_fields_are_compared_at_the_same_tick_or_at_their_own(self):
        self.check([
            ("ada.meals > bob.meals", "ada.meals < bob.meals", "found 2 against 0 at tick 60"),
            ("ada.meals@0 = bob.meals", "ada.meals@0..60 = bob.meals", "found 1 against 0 at"),
            ("ada.x@30 > ada.x@0", "ada.x@30 < ada.x@10",
             "found 90 at tick 30 against 30 at tick 10"),
            ("ada.x@10 < ada.x@end", "ada.x@10 > ada.x@end",
             "found 30 at tick 10 against 180 at tick 60"),
            ("ada.x@10..end >= ada.x@10", "ada.x@10..end > ada.x@10",
             "found 30 at tick 10 against"),
            ("ada.y = bob.y ~ 500", "ada.y = bob.y ~ 499", "found 0 against 500"),
            ("ada.alive != bob.alive", "ada.alive = bob.alive", "found true against false"),
            ("events.eat.snake = ada.name", "events.death.snake = ada.name",
             "found bob against ada"),
            ("snakes.x <= snakes.x.max", "snakes.x <= ada.x", "found 9"),
            ("ada.x@1 < pip.x", "ada.x < pip.x", "pip is not there at tick 60"),
            ("ada.x@1 < pip.x@2", "ada.x@1 < pip.x@59", "pip is not there at tick 59"),
            ("pip.x@0 < ada.x@59", "pip.x@58 < ada.x@59", "pip is not there at tick 58"),
        ])

    def test_any_needs_one_tick_and_tells_of_the_nearest_miss(self):
        self.check([
            ("ada.x@any = 90", "ada.x@any = 91",
             "it held at no tick from 0 to 60; at best, found 90 at tick 30"),
            ("ada.x@any 30..40 < 91", "ada.x@any 31..40 < 91",
             "it held at no tick from 31 to 40; at best, found 93 at tick 31"),
            ("ada.x@ANY > nib.x@0", "bob.x@any < nib.x@0", "it held at no tick"),
            ("pip.x@any = 60", "pip.x@any 50..end = 60",
             "it held at no tick from 50 to 60; at best, pip is not there at tick 50"),
        ])

    def test_events_have_the_ticks_on_which_the_trace_shows_them(self):
        ticks = self.ticks(self.sim("run", self.write(SCENE), "--trace"))
        (pip, nib), (death,) = ([tick["tick"] for tick in ticks for event in tick["events"]
                                 if event["type"] == kind] for kind in ("eat", "death"))
        self.check([
            (f"events.eat.tick = {nib}", f"events.eat.tick = {pip}", f"found {nib}"),
            (f"events.eat.first.tick = {pip}", f"events.eat.2.tick = {pip}", f"found {nib}"),
            (f"pip.events.eat.tick = {pip}", "pip.events.eat = 2", "found 1"),
            (f"bob.events.death.tick = {death}", "ada.events.death.tick < 99",
             "there has been no death event of ada at tick 60"),
            ("ada.events.eat.2.name = nib", "ada.events.eat.3.tick > 0",
             "there have been only 2 eat events of ada"),
            ("bob.events.eat = 0", f"ada.events.eat@{pip - 1} = 1", "found 0"),
            ("events.eat.1.tick < events.death.tick", "events.death.tick > tick",
             f"found {death} against 60"),
        ])

    def test_a_field_that_this_edition_lacks_is_not_unequal_to_anything(self):
        for text, field in [("snakes.pens.max != 3", "pens"), ("snakes.pens.min = 0", "pens"),
                            ("ada.meals != snakes.bounties.max", "bounties"),
                            ("events.eat.style != steal", "style")]:
            with self.subTest(text):
                done = self.sim("run", self.write(f"{SCENE}{text}\n"), status=1)
                self.assertIn(f"but found no {field} at tick 60", done.stderr)

    def test_a_snake_that_is_asked_for_before_it_spawns_says_when_it_will(self):
        text = "[match]\nticks = 5\n[snake.ada]\n[expect]\nada.length@5 >= ada.length@"
        self.assertIn("ada is not there at tick 0; a snake that the game spawns first shows at "
                      "tick 1", self.sim("run", self.write(text + "0"), status=1).stderr)
        self.sim("run", self.write(text + "1"))

    def test_a_tick_that_the_run_never_reaches_fails(self):
        for text in "ada.x@1 < ada.x@50", "ada.x@any 0..50 > 149", "ada.x@50..end > 0":
            with self.subTest(text):
                done = self.sim("run", self.write(f"{SCENE}{text}\n"), "--ticks", 49, status=1)
                self.assertIn("the run ends at tick 49", done.stderr)

    def test_what_makes_no_sense_is_refused_with_its_line(self):
        for text, cause in [
                ("ada.score > bbo.score", "did you mean bob"),
                ("ada.score > bob.scroe", "did you mean score"),
                ("ada.score > 1.5x", "expected a number"),
                ("ada.cause = wall.", "expected none, wall"),
                ("ada.score = bob.alive", "a number, and the right is true or false"),
                ("ada.length > ada.length", "with itself"),
                ("ada.x > mice.x", ".min or .max"),
                ("ada.x > bob.x@0..9", "goes on the left"),
                ("ada.x > bob.x@any", "goes on the left"),
                ("ada.x@any > bob.x@9", "must not come after"),
                ("ada.x > bob.x@61", "only 60 ticks"),
                ("ada.x@sometime > 0", "@any"),
                ("ada.x@end..5 > 0", "tick after @"),
                ("events.eat.0.tick = 1", "first, or 1"),
                ("events.eat.first = 1", "events.eat.first.tick"),
                ("events.eat.tik = 1", "did you mean tick"),
                ("ada.events = 1", "events.eat")]:
            with self.subTest(text):
                done = self.sim("run", self.write(f"{SCENE}{text}\n"), status=2)
                self.assertIn(f"test.ini:{FIRST_LINE}: ", done.stderr)
                self.assertIn(cause, done.stderr)
