package io.lanework.joins.internal.driver;

import io.lanework.hash.internal.scheme.InlineFormat;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinSide;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.keys.ExtremeRows;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.output.CarriedColumns;
import io.lanework.joins.internal.plan.KeyStatistics;
import io.lanework.joins.internal.plan.TableChoice;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The build rows of a join, and all that probes share about them: which have had a partner, which have nulls and, in a {@code
 * JoinTable}, their hash tables. In a join of whole columns the algorithm makes the tables, one partition at a time.
 */
public final class BuildSide implements AutoCloseable {
    /** So many more candidates for each probe row are not worth finding the {@link ExtremeRows}. */
    private static final int FEW_DUPLICATES = 16;

    public final JoinSide side;

    /** Has no rows if the kind does not ask which build rows had a partner. */
    final MatchFlags flags;

    /** The rows that only a null kept from a partner. They wait here while a later batch may still bring one. */
    final MatchFlags undecided;

    private final JoinSpec spec;
    private final Operation operation;
    private final Map<Object, HashIndex> tables = new HashMap<>();
    private final List<Operation> tableOwners = new ArrayList<>();
    private final AtomicLong nextDeferredRow = new AtomicLong();
    private @Nullable List<NullPattern> nullPatterns;
    private int batchesUnderWay;
    private boolean probingEnded;
    private boolean hasUniqueKeys;

    /** @param probedInBatches whether there is more than one {@link ProbeSide} */
    public BuildSide(JoinSpec spec, JoinSide side, boolean probedInBatches, boolean emitsAtOnce, Operation operation) {
        this.spec = spec;
        this.side = side;
        this.operation = operation;
        flags = KindStage.flags(spec, side, emitsAtOnce, operation);
        boolean waits = probedInBatches && NullPass.appliesTo(spec.kind());
        undecided = waits ? MatchFlags.allocate(side, flags.rows(), operation) : flags;
    }

    /** The build rows by their nulls, grouped when first asked for. */
    public synchronized List<NullPattern> nullPatterns() {
        if (nullPatterns == null) {
            nullPatterns = NullPattern.of(spec, side, operation);
        }
        return nullPatterns;
    }

    /** The table that a pass looks its rows up in. It is built when it is first wanted, and any thread may then probe it.
     *
     * @param carried what a new table holds in place of row ids
     */
    public synchronized HashIndex table(ProbePass pass, @Nullable CarriedColumns carried, Workspace workspace) {
        return tables.computeIfAbsent(pass.identityOf(side), _ -> {
            HashIndex table = newTable(pass, carried, false, workspace);
            long duplicates = table.rows() - table.distinctKeys();
            hasUniqueKeys = pass.nullStep() == null ? duplicates == 0 : hasUniqueKeys;
            if (duplicates <= FEW_DUPLICATES
                    || ExtremeRows.sideOf(spec) != side
                    || operation.memory.available() < ExtremeRows.MIN_BYTES) {
                return table;
            }
            tableOwners.removeLast().close();
            return newTable(pass, carried, true, workspace);
        });
    }

    /** Whether no two rows in the table of the first pass have the same normalized key. */
    public synchronized boolean hasUniqueKeys() {
        return hasUniqueKeys;
    }

    private HashIndex newTable(
            ProbePass pass, @Nullable CarriedColumns carried, boolean byExtremes, Workspace workspace) {
        Operation owner = Operation.beginLasting(workspace);
        try {
            TupleSource keys = carried != null
                    ? pass.conditions().normalizedKey().source(side, spec, carried::attachTo)
                    : byExtremes ? pass.keysOfExtremes(side, Integer.MAX_VALUE, owner) : pass.keys(side, owner);
            HashIndex table = index(pass, keys, carried == null ? 0 : carried.bits(), owner);
            tableOwners.add(owner);
            return table;
        } catch (RuntimeException | Error e) {
            owner.close();
            throw e;
        }
    }

    private HashIndex index(ProbePass pass, TupleSource keys, int carriedBits, Operation owner) {
        NormalizedKey normalized = pass.conditions().normalizedKey();

        boolean isWide = normalized.width() > Long.BYTES;
        TupleSource sampled = isWide ? NormalizedKey.hashOf(spec.keys()).source(side, spec) : keys;
        KeyStatistics statistics = new KeyStatistics(sampled, sampled, owner);
        TableScheme wanted = pass.nullStep() == null ? spec.tuning().table : TableScheme.LINEAR;
        TableFormat format = isWide
                ? new InlineFormat(normalized.width())
                : TableChoice.packed(
                        TableChoice.choose(wanted, keys, statistics),
                        wanted,
                        keys,
                        spec.rows(side),
                        0,
                        statistics,
                        owner.memory.available());
        HashIndex table = HashIndex.of(
                keys,
                format,
                pass.conditions().needOneRowPerKey(spec.kind(), side),
                carriedBits,
                statistics.distinct(),
                HashIndex.Duplicates.APART_IF_FEW,
                owner);
        if (flags.rows() > 0 && OutputShape.of(spec.kind()) != OutputShape.PAIRS) {
            table.prepareToSkip(); // so that probing allocates nothing here
        }
        return table;
    }

    public synchronized void beginBatch() {
        if (probingEnded) {
            throw new IllegalStateException(
                    "the unmatched build rows have been asked for, so no batch can follow; probe all batches first");
        }
        batchesUnderWay++;
    }

    public synchronized void endBatch() {
        batchesUnderWay--;
    }

    /** Returns the build rows that had to wait for the last probe row, if the kind has any. The lock makes all flags visible. */
    public synchronized @Nullable DeferredRows endProbing() {
        if (flags.rows() > 0 && !probingEnded) {
            if (batchesUnderWay > 0) {
                throw new IllegalStateException(
                        "another probe is in the middle of a batch; read that to its end, or close that probe, first");
            }
            for (int row = 0; !undecided.equals(flags) && row < flags.rows(); row++) {
                if (undecided.isSettled(row)) {
                    flags.settle(row, MatchFlags.UNKNOWN);
                }
            }
            probingEnded = true;
        }
        return DeferredRows.of(spec, flags);
    }

    /** Claims the next batch of deferred rows for one probe, and returns its first row. */
    public long claimDeferredRows() {
        return nextDeferredRow.getAndAdd(Segments.BATCH);
    }

    /** The memory of the tables. */
    public synchronized long bytes() {
        return tableOwners.stream()
                .mapToLong(owner -> owner.memory.meter().bytes())
                .sum();
    }

    /** Frees the tables. */
    @Override
    public synchronized void close() {
        tableOwners.forEach(Operation::close);
    }
}
