package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.ArrayFormat;
import io.lanework.hash.internal.scheme.HashedFormat;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.PartitionScheme;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.keys.KeyFilter;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.NoPartitionJoin;
import io.lanework.joins.internal.match.RadixHashJoin;
import io.lanework.joins.internal.match.RadixPlan;
import io.lanework.joins.internal.match.SortMergeJoin;
import io.lanework.joins.internal.match.Strategy;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.TuningValues;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.exec.CacheSizes;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.ExternalPartitioning;
import io.lanework.radix.internal.Placement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Chooses the strategy of a join, and whether it has a Bloom filter, as far as the caller left them open. */
final class Planner {
    /** Below this share of matching probe rows, a Bloom filter saves more than it costs. One with under a byte a key needs fewer. */
    static final double FEW_MATCHES = 0.3;

    /** From this share of hot probe rows, one large table is mostly read from the cache. */
    private static final double SKEWED = 0.6;

    /** A strategy and why it was chosen. */
    record Choice(Strategy strategy, String reason) {}

    private final JoinSpec spec;
    private final ConditionPlan conditions;
    private final TuningValues tuning;
    private final JoinSide buildSide;
    private final JoinInputs inputs;
    private final KeyStatistics statistics;
    private final Operation operation;
    private final TableChoice tables;

    Planner(
            JoinSpec spec,
            ConditionPlan conditions,
            JoinSide buildSide,
            JoinInputs inputs,
            KeyStatistics statistics,
            Operation operation) {
        this.spec = spec;
        this.conditions = conditions;
        this.buildSide = buildSide;
        this.inputs = inputs;
        this.statistics = statistics;
        this.operation = operation;
        tuning = spec.tuning;
        tables = new TableChoice(tuning.table, inputs.build(), spec.rows(buildSide), statistics);
    }

    /**
     * Chooses, or refuses a tuning that cannot work and a join that cannot fit.
     *
     * @param inProbeOrder whether the no-partition join's own order would be the one wanted
     */
    Choice choose(boolean inProbeOrder) {
        JoinAlgorithm fixed = fixedAlgorithm(spec);
        if (fixed != JoinAlgorithm.AUTO) {
            TuningChecks.check(spec, fixed, operation);
        }
        Choice fastest = switch (fixed) {
            case AUTO -> fastest(inProbeOrder);
            case INEQUALITY -> throw new AssertionError("that has a planner of its own");
            case NO_PARTITION_HASH -> new Choice(unpartitioned(), "as asked");
            case RADIX_HASH -> new Choice(partitioned(), "as asked");
            case M_WAY, M_PASS, MPSM -> new Choice(new SortMergeJoin(fixed, tuning.scatter), "as asked");
        };
        return operation.memory.limit() == Long.MAX_VALUE
                ? fastest
                : fitting(fastest, fixed, MemoryBound.ofLaterStages(spec, conditions, operation));
    }

    /** The algorithm that the caller named, or that only the tuning makes sense for; or else AUTO. */
    static JoinAlgorithm fixedAlgorithm(JoinSpec spec) {
        TuningValues tuning = spec.tuning;
        if (spec.algorithm != JoinAlgorithm.AUTO) {
            return spec.algorithm;
        }
        if (tuning.partitioning == PartitionScheme.NONE) {
            return JoinAlgorithm.NO_PARTITION_HASH;
        }
        return tuning.partitioning != PartitionScheme.AUTO || tunesPartitioning(tuning)
                ? JoinAlgorithm.RADIX_HASH
                : JoinAlgorithm.AUTO;
    }

    private Choice fastest(boolean inProbeOrder) {
        boolean mayMerge = tuning.table == TableScheme.AUTO;
        if (mayMerge && inputs.ordered() && (statistics.bothAscend() || !statistics.pairsAreFew())) {
            return merge("it yields key order by itself");
        }
        if (inProbeOrder) {
            return new Choice(unpartitioned(), "it yields left-row order by itself");
        }
        CacheSizes caches = operation.caches();
        if (tables.bytes() <= 2 * caches.level2()) {
            return new Choice(unpartitioned(), "the table is small beside the caches");
        }
        if (mayMerge
                && conditions.normalizedKey().mayAscend()
                && tables.format().isHashed()
                && ((inputs.buildAscends() && inputs.probeAscends()) || statistics.bothAscend())) {
            return merge("both sides seem sorted");
        }
        if (takesDeclared()) {
            return new Choice(partitioned(), "both sides are declared partitioned");
        }
        // Partitioning for an array is cheap, since nothing is hashed, so it pays sooner. Row ids that come out of
        // order cost their consumer a cache miss each, so for them it pays later.
        boolean paysLate = tables.format().isHashed() && spec.output.hasRowIds();
        if (tables.bytes() <= (paysLate ? 3 * caches.level3() / 2 : caches.level3() / 3)) {
            return new Choice(unpartitioned(), "the table is small beside the caches");
        }
        if (!tables.format().isHashed() && statistics.bothRoughlyAscend()) {
            return new Choice(unpartitioned(), "sorted keys walk through an array in order");
        }
        if (!conditions.areExact() && inputs.probe().rows() >= inputs.build().rows()) {
            return new Choice(unpartitioned(), "the filters then read the probe side in order");
        }
        if (!OutputPlanner.mayTravel(spec, buildSide.other(), conditions)
                && inputs.probe().rows() >= inputs.build().rows()) {
            return new Choice(unpartitioned(), "the probe side's columns are then read in order");
        }
        if (inputs.probe().rows() > 2L * inputs.build().rows() && statistics.skew() >= SKEWED) {
            return new Choice(unpartitioned(), "most probe rows have hot keys, which stay in the cache");
        }
        return new Choice(partitioned(), "one table would be far larger than the caches");
    }

    /** Only the radix join makes do with less than its worst case, so any other must have room for that. */
    private Choice fitting(Choice fastest, JoinAlgorithm fixed, long otherBytes) {
        boolean mayPartition = fixed == JoinAlgorithm.AUTO || fixed == JoinAlgorithm.RADIX_HASH;
        boolean maySpill = mayPartition && maySpill();
        long room = operation.memory.available()
                - (maySpill ? Math.min(otherBytes, operation.memory.available() / 4) : otherBytes);
        List<Choice> choices = new ArrayList<>(List.of(fastest));
        if (fixed == JoinAlgorithm.AUTO) {
            choices.add(new Choice(partitioned(), "it fits under the memory limit"));
            choices.add(new Choice(unpartitioned(), "it fits under the memory limit"));
        }
        if (mayPartition && tuning.partitioning == PartitionScheme.AUTO && tuning.spill != Switch.ON) {
            choices.add(new Choice(radix(Placement.CONTIGUOUS, false), "it fits under the memory limit"));
        }
        for (Choice choice : choices) {
            Strategy strategy = choice.strategy;
            boolean adapts = strategy.algorithm() == JoinAlgorithm.RADIX_HASH;
            if ((adapts ? strategy.minBytes(inputs, operation) : strategy.maxBytes(inputs, operation) * 5 / 4)
                    <= room) {
                return choice;
            }
        }
        if (maySpill) {
            return new Choice(radix(Placement.CONTIGUOUS, true), "nothing else fits under the memory limit");
        }
        Strategy leanest = choices.stream()
                .map(Choice::strategy)
                .min(Comparator.comparingLong(each -> each.minBytes(inputs, operation)))
                .orElseThrow();
        long need = leanest.minBytes(inputs, operation) + otherBytes;
        if (need > operation.memory.available()) {
            throw new MemoryLimitException(
                    "the join needs at least " + need + " bytes of scratch memory as " + leanest.algorithm()
                            + ", but the workspace's memoryLimit is "
                            + operation.memory.limit() + ", of which "
                            + operation.memory.available()
                            + " are free; raise the limit, or "
                            + (tuning.spill == Switch.OFF ? "drop spill(OFF) from the tuning, " : "")
                            + "give the workspace a spillDirectory and let the join use RADIX_HASH");
        }
        return new Choice(leanest, fixed == JoinAlgorithm.AUTO ? "it needs the least memory" : fastest.reason);
    }

    /** Whether a Bloom filter should be built. A merge of sorted sides skips absent keys more quickly by itself. */
    boolean usesBloomFilter(Strategy strategy) {
        if (tuning.bloomFilter != Switch.AUTO) {
            return tuning.bloomFilter == Switch.ON;
        }
        long level2 = operation.caches().level2();
        if (inputs.probe().rows() < Math.max(4 * level2, inputs.build().rows())
                || !tables.format().isHashed()
                || tables.bytes() <= 2 * level2
                || (strategy instanceof SortMergeJoin && statistics.bothAscend())) {
            return false;
        }
        long bytes = KeyFilter.bytesFor(statistics.distinct(), operation);
        boolean crowded = bytes < statistics.distinct();
        return bytes <= Math.min(operation.memory.available() / 8, 3 * KeyFilter.cachedBytes(operation) / 2)
                && statistics.matchRate() < (crowded ? FEW_MATCHES / 4 : FEW_MATCHES);
    }

    private Choice merge(String reason) {
        return new Choice(new SortMergeJoin(JoinAlgorithm.M_WAY, Scatter.AUTO), reason);
    }

    private Strategy unpartitioned() {
        // A packed table takes longer to set up than it saves on one batch.
        boolean isTiny = inputs.rows() <= Segments.BATCH && tuning.table == TableScheme.AUTO;
        return new NoPartitionJoin(
                isTiny ? tables.format() : tables.packed(0, operation.memory.available()), statistics.distinct());
    }

    private Strategy partitioned() {
        if (tuning.partitioning == PartitionScheme.IMPLICIT || takesDeclared()) {
            TableFormat hashed = tables.format().isHashed() ? tables.format() : HashedFormat.LINEAR.of(inputs.width());
            return new RadixHashJoin(hashed, null, maySpill());
        }
        Placement placement = switch (tuning.partitioning) {
            case CHUNKED -> Placement.CHUNKED;
            case PRIVATE_ONE_SCAN -> Placement.PRIVATE_BLOCKS;
            case SHARED_ONE_SCAN -> Placement.SHARED_BLOCKS;
            case AUTO ->
                tuning.scatter == Scatter.PLAIN || tuning.radixBits != null
                        ? Placement.CONTIGUOUS
                        : Placement.fastest(
                                Math.max(inputs.build().rows(), inputs.probe().rows()), operation);
            case RADIX, NONE, IMPLICIT -> Placement.CONTIGUOUS;
        };
        return radix(placement, tuning.spill == Switch.ON);
    }

    /** Declared partitions are taken if they are as small as a table should be, and enough for the workers. */
    private boolean takesDeclared() {
        if (spec.partitions.isEmpty()
                || tuning.partitioning != PartitionScheme.AUTO
                || tuning.table == TableScheme.ARRAY
                || tunesPartitioning(tuning)) {
            return false;
        }
        int partitions = inputs.declared().getFirst().length - 1;
        return partitions >= operation.workers.threads()
                && tables.bytes() / partitions <= operation.caches().level3() / operation.workers.threads();
    }

    private static boolean tunesPartitioning(TuningValues tuning) {
        return tuning.radixBits != null
                || tuning.passes != null
                || tuning.scatter != Scatter.AUTO
                || tuning.spill == Switch.ON;
    }

    private Strategy radix(Placement placement, boolean spills) {
        TableFormat scheme = tables.format();
        int least = Objects.requireNonNullElse(tuning.passes, 1);
        if (tuning.table == TableScheme.AUTO
                && scheme instanceof ArrayFormat array
                && (spills || bitsOf(array) < Math.max(least, Objects.requireNonNullElse(tuning.radixBits, 1)))) {
            scheme = HashedFormat.LINEAR.of(inputs.width());
        }
        int most = Math.min(
                spills ? ExternalPartitioning.maxBits(inputs.width(), operation) : TuningValues.MAX_BITS,
                scheme instanceof ArrayFormat array ? bitsOf(array) : TuningValues.MAX_BITS);
        most = tuning.passes == null ? most : Math.min(most, least * RadixPlan.MAX_BITS_PER_PASS);
        int wanted = RadixPlan.bitsFor(scheme.bytesFor(statistics.distinct()), operation);
        int bits = Objects.requireNonNullElse(tuning.radixBits, Math.max(least, Math.min(wanted, most)));
        int passes = Objects.requireNonNullElse(tuning.passes, RadixPlan.passesFor(bits, operation));
        TuningChecks.checkBits(bits, passes, scheme);
        TableFormat ofAPartition = scheme instanceof ArrayFormat array
                ? array.partitionedBy(Math.min(bits, array.indexBits()))
                : spills || !tables.format().isHashed()
                        ? scheme
                        : tables.packed(bits, operation.memory.available() - 2 * inputs.rows() * inputs.tupleBytes());
        return new RadixHashJoin(
                ofAPartition, new RadixPlan(placement, bits, passes, tuning.scatter, spills), maySpill());
    }

    /** The bits that an array can be partitioned by. One of a single key counts as having one. */
    static int bitsOf(ArrayFormat array) {
        return Math.max(1, array.indexBits());
    }

    private boolean maySpill() {
        return operation.spill().isAllowed() && canSpill(tuning.partitioning);
    }

    static boolean canSpill(PartitionScheme scheme) {
        return scheme == PartitionScheme.AUTO || scheme == PartitionScheme.RADIX;
    }
}
