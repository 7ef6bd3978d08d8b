"""A setting means what it says, or the server says otherwise."""

import harness


class Settings(harness.TestCase):
    def config(self, text):
        path = self.folder() / "server.ini"
        path.write_text(text)
        return path

    def test_a_password_that_reads_as_a_comment_is_refused(self):
        config = self.config("[server]\npassword = ;k3Vq9x\n")
        result = harness.run("ratsnake-server", "--config", config, "--check-config")
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, r"server\.ini:2: .*quotes")

    def test_start_up_and_a_reload_say_what_has_a_password(self):
        config = self.config("[server]\npassword = ; none\n[room.den]\npassword = hush\n")
        server = self.server("--config", config)
        self.assertIn("the server has no password", server.log)
        self.assertIn('its own password room="den"', server.log)
        config.write_text("[server]\npassword = hush\n")
        server.post("/v1/reload")
        server.wait_for_log("the server has a password")
        self.assertNotIn("hush", server.log)

    def test_quotes_in_a_variable_are_warned_of(self):
        server = self.server(env={"RATSNAKE_SERVER_PASSWORD": '"cheese"'})
        self.assertRegex(server.log, 'warning the quotes are part .*"server.password"')
        self.assertNotIn("cheese", server.log)

    def test_seats_that_the_mode_does_not_allow_are_warned_of(self):
        server = self.server(settings={"rules.mode": "waves", "rules.seats": 16})
        self.assertRegex(server.log, r"warning .*rules\.seats \(8 in waves\)")

    def test_a_tilde_is_the_home_folder(self):
        home, here = self.folder(), self.folder()
        self.server(data_dir="~/snakes", env={"HOME": str(home)}, cwd=here)
        self.assertEqual(list(here.iterdir()), [])
        self.assertTrue((home / "snakes/server.key").exists())

    def test_a_relative_xdg_folder_is_ignored(self):
        home, here = self.folder(), self.folder()
        self.server(data_dir=None, env={"HOME": str(home), "XDG_DATA_HOME": "data"}, cwd=here)
        self.assertEqual(list(here.iterdir()), [])
        self.assertTrue((home / ".local/share/ratsnake/server/server.key").exists())

    def test_a_key_in_a_folder_named_tilde_is_not_left_behind(self):
        here = self.folder()
        earlier = self.server(data_dir=here / "~/snakes")
        server = self.server(data_dir="~/snakes", env={"HOME": str(self.folder())}, cwd=here)
        self.assertEqual(server.invite.split("/")[1], earlier.invite.split("/")[1])
        self.assertIn("that an earlier version made", server.log)

    def test_a_spoilt_file_fails_only_the_reload(self):
        secret = self.config("hush\n")
        good = f"[server]\npassword_file = {secret}\n[admin]\ntoken = open sesame\n"
        config = self.config(good)
        server = self.server("--config", config)
        secret.unlink()
        for fault in ("[rules]\nseets = 3\n", "[rules]\nseats 3\n", "[server]\n[web\nport = x\n",
                      "[rules]\narena_width = 1\n", ""):
            with self.subTest(fault):
                config.write_text(fault + good)
                self.assertEqual(server.command("--healthcheck").returncode, 0)
                status = server.command("ctl", "status")
                self.assertEqual(status.returncode, 0)
                self.assertIn(f"a restart would fail: {config}:", status.stderr)
                self.assertEqual(server.command("ctl", "reload").returncode, 2)

        config.write_text(good + "port = x\n")
        self.assertEqual(server.command("ctl", "status").returncode, 2)

    def test_a_spoilt_file_sends_no_command_to_the_server_of_the_defaults(self):
        home = {"XDG_DATA_HOME": str(self.folder())}
        other = self.server(data_dir=None, env=home)
        ours = self.folder()
        for text, flags in [(f"[server\ndata_dir = {ours}\n", ("--port", other.port)),
                            (f"[server]\ndata_dir {ours}\n", ("--port", other.port)),
                            ("[sever]\nport = 9\n", ("--set", f"admin.port={other.admin_port}"))]:
            with self.subTest(text):
                config = self.config(text)
                done = harness.run("ratsnake-server", "--config", config, *flags, "ctl", "status",
                                   env=home)
                self.assertEqual(done.returncode, 2, done.stdout)
                self.assertIn(f"{config}:", done.stderr)
