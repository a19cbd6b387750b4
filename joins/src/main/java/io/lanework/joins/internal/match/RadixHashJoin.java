package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.HashedFormat;
import io.lanework.hash.internal.scheme.PackedFormat;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.keys.KeySample;
import io.lanework.joins.internal.match.HashIndex.Duplicates;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.ExternalPartitioning;
import io.lanework.radix.internal.Partitions;
import io.lanework.radix.internal.Placement;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The radix hash join: both sides are partitioned alike, in memory or into files, until a partition's table fits in L2. Scrambling is one to one,
 * so the scrambled keys stand in for the keys throughout.
 *
 * <p>An oversized partition has a round of its own. It is split again with another seed, unless most of it is one key. Then
 * all workers share one table of it, whose row lists may lie in files. Only where they may not is it joined one block after another.
 *
 * @param table the scheme of one partition's table
 * @param plan null if the sides come in the partitions that their inputs declare
 * @param maySpill whether a partition that is split again may go to files
 */
public record RadixHashJoin(TableFormat table, @Nullable RadixPlan plan, boolean maySpill) implements Strategy {
    /** A partition is oversized at this many times the mean, if it also outgrows L2. */
    private static final int OVERSIZED = 4;

    /** Each split at least halves what is not one key, so only a memory limit near nothing gets here. */
    private static final int MAX_DEPTH = 8;

    private static final int KEYS_SAMPLED = 64;

    @Override
    public JoinAlgorithm algorithm() {
        return JoinAlgorithm.RADIX_HASH;
    }

    public int partitions(JoinInputs inputs) {
        return plan == null ? inputs.declared().getFirst().length - 1 : 1 << plan.bits();
    }

    @Override
    public long minBytes(JoinInputs inputs, Operation operation) {
        return plan == null ? 0 : plan.bytes(inputs, operation) * 5 / 4;
    }

    /** One partition may hold nearly all rows and be split again; or each worker may have the largest that is not. */
    @Override
    public long maxBytes(JoinInputs inputs, Operation operation) {
        long rows = inputs.build().rows();
        long usual = Math.min(rows, OVERSIZED * Math.ceilDiv(rows, partitions(inputs)));
        long ofEach =
                operation.workers.countFor(inputs.rows()) * HashIndex.maxBytes(table, usual, inputs.oneRowPerKey());
        return (plan == null ? 0 : plan.maxBytes(inputs, operation))
                + inputs.rows() * inputs.tupleBytes()
                + Math.max(HashIndex.maxBytes(table, rows, inputs.oneRowPerKey()), ofEach);
    }

    @Override
    public int run(JoinInputs inputs, MatchRounds rounds) {
        if (plan != null) {
            return split(inputs, plan, 0, rounds);
        }
        Partitions build = new Partitions(inputs.build(), inputs.declared().getFirst());
        join(inputs, build, new Partitions(inputs.probe(), inputs.declared().getLast()), 0, rounds);
        return build.rows();
    }

    private int split(JoinInputs inputs, RadixPlan radixPlan, int depth, MatchRounds rounds) {
        Partitions build = radixPlan.partition(
                inputs.build(), inputs.buildAscends(), inputs.buildMover(), table, depth, rounds.operation());
        Partitions probe = radixPlan.partition(
                inputs.probe(), inputs.probeAscends(), inputs.probeMover(), table, depth, rounds.operation());
        rounds.metrics().lap(JoinPhase.PARTITION);
        join(inputs, build, probe, depth, rounds);
        return build.rows();
    }

    private void join(JoinInputs inputs, Partitions build, Partitions probe, int depth, MatchRounds rounds) {
        Operation operation = rounds.operation();
        long usual = Math.max(
                (long) OVERSIZED * Math.ceilDiv(build.rows(), build.count()),
                rowsIn(OVERSIZED * operation.caches().level2(), inputs));
        int most = (int) Math.min(
                usual, rowsIn(operation.memory.available() / 2 / operation.workers.countFor(inputs.rows()), inputs));
        rounds.nested(round -> round.run(buildAndProbe(build, probe, most, inputs, round.operation())));
        for (int partition = 0; partition < build.count(); partition++) {
            if (build.rows(partition) > most && probe.rows(partition) > 0) {
                JoinInputs oversized = inputs.with(build.partition(partition), probe.partition(partition));
                rounds.nested(round -> forAnyKeys().joinOversized(oversized, depth + 1, round));
            }
        }
    }

    /** Each task builds the table of one partition, in memory that its worker reuses, and probes it. */
    private MatchTasks buildAndProbe(
            Partitions build, Partitions probe, int maxRows, JoinInputs inputs, Operation operation) {
        List<PartitionTask> tasks = PartitionTask.list(build, probe, maxRows, false, operation);
        TableFormat format = table.holding(inputs.carriedBits(), build.rows() / build.count());
        return new MatchTasks(tasks.size(), JoinPhase.BUILD, () -> {
            HashIndex index = new HashIndex(
                    build.source(),
                    format,
                    inputs.oneRowPerKey(),
                    inputs.carriedBits(),
                    1,
                    Duplicates.GROUPED,
                    operation);
            HashProber prober = new HashProber(index, probe.source().open(operation), operation);
            return number -> {
                PartitionTask task = tasks.get(number);
                index.build(task.buildFrom(), task.buildTo(), task.buildTo() - task.buildFrom());
                return prober.start(task.probeFrom(), task.probeTo());
            };
        });
    }

    /** A packed table relies on the bits that the first split fixed. */
    private RadixHashJoin forAnyKeys() {
        return table instanceof PackedFormat packed ? new RadixHashJoin(packed.unpacked(), plan, maySpill) : this;
    }

    private void joinOversized(JoinInputs inputs, int depth, MatchRounds rounds) {
        Operation operation = rounds.operation();
        int rows = inputs.build().rows();
        int block = rowsIn(operation.memory.available() / 2, inputs);
        KeySample sample = KeySample.of(inputs.build(), KEYS_SAMPLED, depth, operation);
        boolean mayShareTable = rows > block && (maySpill || inputs.oneRowPerKey());
        if (mayShareTable) {
            long keys = 1 + countOtherThan(sample.median(), inputs.build(), operation);
            if (keys < block / 2 || !table.isHashed()) {
                TableFormat format = table.isHashed() ? HashedFormat.LINEAR.of(inputs.width()) : table;
                new NoPartitionJoin(format, keys).run(inputs, Duplicates.GROUPED_ON_DISK, rounds);
                return;
            }
        }
        boolean shouldSplit = table.isHashed()
                && (depth == 1 || (rows > block && depth <= MAX_DEPTH))
                && (mayShareTable || sample.largestShare() < 0.5);
        RadixPlan radixPlan = shouldSplit ? radixPlanOf(inputs, operation) : null;
        if (radixPlan != null) {
            split(inputs, radixPlan, depth, rounds);
            return;
        }
        for (long from = 0; from < rows; from += block) {
            TupleSource some = inputs.build().slice((int) from, (int) Math.min(from + block, rows));
            rounds.nested(round -> new NoPartitionJoin(table, some.rows() / 2)
                    .run(inputs.with(some, inputs.probe()), Duplicates.GROUPED, round));
        }
    }

    private static long countOtherThan(long key, TupleSource side, Operation operation) {
        LongAdder others = new LongAdder();
        int width = side.keyWidth();
        try (Operation step = operation.nested()) {
            step.workers.forEachChunk(side.rows(), step.workers.countFor(side.rows()), (_, from, to) -> {
                TupleSource.Reader reader = side.open(step);
                step.workers.forEachBatch(from, to, (first, count) -> {
                    TupleBatch batch = reader.keys((int) first, count);
                    int ofBatch = 0;
                    for (int i = 0; i < batch.size; i++) {
                        ofBatch += Segments.read(batch.keys, width, (batch.firstKey + i) * width) == key ? 0 : 1;
                    }
                    others.add(ofBatch);
                });
            });
        }
        return others.sum();
    }

    /** Returns how to split a partition again, or null if there is no room. */
    private @Nullable RadixPlan radixPlanOf(JoinInputs inputs, Operation operation) {
        int wanted = RadixPlan.bitsFor(table.bytesFor(inputs.build().rows()), operation);
        int bits = Math.min(wanted, ExternalPartitioning.maxBits(inputs.width(), operation));
        boolean fits = inputs.rows() * inputs.tupleBytes() <= operation.memory.available() / 2;
        return fits || maySpill ? new RadixPlan(Placement.CONTIGUOUS, bits, 1, Scatter.AUTO, !fits) : null;
    }

    private int rowsIn(long bytes, JoinInputs inputs) {
        return HashIndex.rowsIn(bytes, forAnyKeys().table, inputs.oneRowPerKey());
    }
}
