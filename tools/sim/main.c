#include "base/check.h"
#include "config/flags.h"
#include "tools/balance/balance.h"
#include "tools/netsim/netsim.h"
#include "tools/sim/commands.h"

int main(int argc, char **argv) {
    static const Subcommand subcommands[] = {
        {"run", "Run scenarios and check their [expect].", run_command},
        {"tournament", "Have your bots and the built-in ones play each other.", tournament_command},
        {"info", "Show a replay's seed, rules, length, players and standings.", info_command},
        {"trace", "Print a replay tick by tick, as JSON.", trace_command},
        {"render", "Draw one tick of a replay, as SVG.", render_command},
        {"extract", "Turn some ticks of a replay into a scenario.", extract_command},
        {"verify", "Run replays again and compare every hash.", verify_command},
        {"diff", "Find where two replays first differ.", diff_command},
        {"lockstep", "Step several worlds on the same commands and compare.", lockstep_command},
        {"balance", "Have bots play many matches, and show each figure beside its goal.",
         balance_command},
        {"netsim", "Play a match over a virtual network, and measure what players saw.",
         netsim_command},
        {"bench", "Time the simulation alone.", bench_command},
    };
    return flags_run_subcommand("ratsnake-sim", "Runs, records, checks and measures matches.",
                                subcommands, COUNT_OF(subcommands), argc, argv);
}
