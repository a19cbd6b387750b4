package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.Packed;
import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.keys.Sample;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Parts;
import io.lanework.radix.internal.Placement;
import io.lanework.radix.internal.Source;
import io.lanework.radix.internal.Spilling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Both sides are partitioned alike, in memory or into files, until a partition's table fits in L2. Scrambling is one to one,
 * so the scrambled words stand in for the words throughout.
 *
 * <p>An oversized partition has a round of its own. It is split again with another seed, unless most of it is one word. Then
 * all workers share one table of it, or of one block of it after another.
 *
 * @param table the scheme of one partition's table
 * @param maySpill whether a partition that is split again may go to files
 */
public record RadixHash(Scheme table, boolean maySpill) {
    /** A partition is oversized at this many times the mean, if it also outgrows L2. */
    public static final int OVERSIZED = 4;

    /** Each split at least halves what is not one word, so only a memory limit near nothing gets here. */
    private static final int MOST_DEPTH = 8;

    private static final int WORDS_SAMPLED = 64;

    /** Cuts both sides and joins them. Returns the build rows that were cut. */
    public int run(Inputs inputs, Cutting cutting, Rounds rounds) {
        return split(inputs, cutting, 0, rounds);
    }

    /** Joins sides that come in partitions. */
    public void run(Inputs inputs, int[] buildOffsets, int[] probeOffsets, Rounds rounds) {
        join(inputs, new Parts(inputs.build(), buildOffsets), new Parts(inputs.probe(), probeOffsets), 0, rounds);
    }

    private int split(Inputs inputs, Cutting cutting, int depth, Rounds rounds) {
        Parts build = cutting.cut(inputs.build(), inputs.buildAscends(), table, depth, rounds.operation());
        Parts probe = cutting.cut(inputs.probe(), inputs.probeAscends(), table, depth, rounds.operation());
        rounds.tally().lap(JoinPhase.PARTITION);
        join(inputs, build, probe, depth, rounds);
        return build.rows();
    }

    private void join(Inputs inputs, Parts build, Parts probe, int depth, Rounds rounds) {
        Operation operation = rounds.operation();
        long usual = Math.max(
                (long) OVERSIZED * Math.ceilDiv(build.rows(), build.count()),
                rowsIn(OVERSIZED * operation.caches().level2(), inputs));
        int most =
                (int) Math.min(usual, rowsIn(operation.available() / 2 / operation.workersFor(inputs.rows()), inputs));
        rounds.nested(round -> {
            List<Task> tasks = Task.list(build, probe, most, false, round.operation());
            round.run(new PartitionTables(
                    build.source(), probe.source(), tasks, table, inputs.oneRowAWord(), round.operation()));
        });
        for (int partition = 0; partition < build.count(); partition++) {
            if (build.rows(partition) > most && probe.rows(partition) > 0) {
                Inputs oversized = inputs.with(build.partition(partition), probe.partition(partition));
                rounds.nested(round -> forAnyWords().joinOversized(oversized, depth + 1, round));
            }
        }
    }

    /** A packed table relies on the bits that the first split fixed. */
    private RadixHash forAnyWords() {
        return table instanceof Packed packed ? new RadixHash(packed.unpacked(), maySpill) : this;
    }

    private void joinOversized(Inputs inputs, int depth, Rounds rounds) {
        Operation operation = rounds.operation();
        int rows = inputs.build().rows();
        int block = rowsIn(operation.available() / 2, inputs);
        boolean shouldSplit = table.isHashed()
                && (depth == 1 || (rows > block && depth <= MOST_DEPTH))
                && Sample.of(inputs.build(), WORDS_SAMPLED, depth, operation).largestShare() < 0.5;
        Cutting cutting = shouldSplit ? cuttingOf(inputs, operation) : null;
        if (cutting != null) {
            split(inputs, cutting, depth, rounds);
            return;
        }
        for (long from = 0; from < rows; from += block) {
            Source some = inputs.build().slice((int) from, (int) Math.min(from + block, rows));
            rounds.nested(
                    round -> NoPartitionHash.run(inputs.with(some, inputs.probe()), table, some.rows() / 2, round));
        }
    }

    /** Returns how to split a partition again, or null if there is no room. */
    private @Nullable Cutting cuttingOf(Inputs inputs, Operation operation) {
        int wanted = Cutting.bitsFor(table.bytesFor(inputs.build().rows()), operation);
        int bits = Math.min(wanted, Spilling.mostBits(inputs.width(), operation));
        boolean fits = inputs.rows() * inputs.tupleBytes() <= operation.available() / 2;
        return fits || maySpill ? new Cutting(Placement.CONTIGUOUS, bits, 1, Scatter.AUTO, !fits) : null;
    }

    private int rowsIn(long bytes, Inputs inputs) {
        return HashIndex.rowsIn(bytes, forAnyWords().table, inputs.oneRowAWord());
    }
}
