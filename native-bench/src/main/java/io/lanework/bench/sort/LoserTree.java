package io.lanework.bench.sort;

/** The scalar peer: a tournament that keeps each loser's key in its node, and replays a path without branches. */
final class LoserTree {
    private LoserTree() {}

    /**
     * Merges runs of equal length, a power of two of them, none of whose keys is the greatest long.
     *
     * @param payloads one for each key, or none; those of equal keys come out in any order
     */
    static void merge(long[] keys, int runs, long[] out, int[] payloads, int[] outPayloads) {
        int length = keys.length / runs;
        long[] loserKeys = new long[runs];
        int[] losers = new int[runs];
        int winner = play(1, keys, loserKeys, losers);
        long key = keys[winner];
        int runShift = Integer.numberOfTrailingZeros(length);
        for (int i = 0; i < out.length; i++) {
            out[i] = key;
            if (payloads.length > 0) {
                outPayloads[i] = payloads[winner];
            }
            int node = (runs + (winner >>> runShift)) >>> 1;
            winner++;
            key = (winner & (length - 1)) == 0 ? Long.MAX_VALUE : keys[winner];
            for (; node > 0; node >>>= 1) {
                long other = loserKeys[node];
                int swap = (winner ^ losers[node]) & -(other < key ? 1 : 0);
                loserKeys[node] = Math.max(key, other);
                key = Math.min(key, other);
                losers[node] ^= swap;
                winner ^= swap;
            }
        }
    }

    /** Plays the first matches below a node, and returns the index of the winning key. */
    private static int play(int node, long[] keys, long[] loserKeys, int[] losers) {
        if (node >= losers.length) {
            return (node - losers.length) * (keys.length / losers.length);
        }
        int left = play(2 * node, keys, loserKeys, losers);
        int right = play(2 * node + 1, keys, loserKeys, losers);
        losers[node] = keys[left] <= keys[right] ? right : left;
        loserKeys[node] = keys[losers[node]];
        return left ^ right ^ losers[node];
    }
}
