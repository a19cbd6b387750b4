package io.lanework.joins.internal.stream;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.kind.NullPass;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A build side and its index, which all probes share. */
public final class BuildSide implements AutoCloseable {
    final JoinSide side;
    final HashIndex index;

    /** The build rows that had a partner; empty if the kind does not ask. */
    final MatchFlags flags;

    /** For a null-aware kind that returns build rows: those that met a null. A later batch may still bring a partner. */
    final MatchFlags undecided;

    final @Nullable NullLegs nullLegs;
    private final JoinSpec shape;
    private final SideColumns store;
    private final Operation operation;

    /** The columns of null-safe keys that have a bitmap on both sides, so that all batches make their words alike. */
    private final BitSet nullable = new BitSet();

    private final List<Integer> keyColumns = new ArrayList<>();
    private final AtomicLong nextUnmatched = new AtomicLong();
    private int batchesUnderWay;
    private boolean ended;

    /** Takes over {@code operation}, if it succeeds. */
    public BuildSide(JoinSpec shape, SideColumns store, Workspace workspace, Operation operation) {
        this.shape = shape;
        this.store = store;
        this.operation = operation;
        side = store.side();
        boolean nullAware = NullPass.appliesTo(shape.kind());
        int column = 0;
        for (Condition condition : shape.conditions()) {
            if (condition instanceof KeyCondition key) {
                keyColumns.add(column);
                nullable.set(column, key.nullSafe() && (nullAware || store.hasNulls(column)));
            }
            column += condition instanceof Condition.Custom ? 0 : 1;
        }
        JoinSpec spec = bind(shape, new SideColumns(shape, side.other(), operation));
        ConditionPlan predicates = ProbePass.predicates(NormalizedKey.ofTypes(spec.keys()), spec.keys(), spec);
        index = ProbePass.index(
                predicates.normalizedKey().source(side, spec), side, shape.tuning().table, spec, predicates, operation);
        flags = MatchFlags.allocate(side, KindStage.flags(shape.kind(), side) ? store.rows() : 0, operation);
        undecided = MatchFlags.allocate(side, nullAware ? flags.rows() : 0, operation);
        nullLegs = nullAware ? new NullLegs(spec, side, workspace, operation) : null;
    }

    /** Returns a join of the whole build side with one probe batch. */
    JoinSpec bind(JoinSpec unbound, SideColumns batch) {
        return unbound.withColumns(column -> {
            ColumnData build = store.view(column, nullable.get(column));
            ColumnData probe = batch.view(column, nullable.get(column));
            return side == JoinSide.LEFT ? new ColumnPair(build, probe) : new ColumnPair(probe, build);
        });
    }

    synchronized void beginBatch() {
        if (ended) {
            throw new IllegalStateException(
                    "the unmatched build rows have been asked for, so no batch can follow; probe all batches first");
        }
        batchesUnderWay++;
    }

    synchronized void endBatch() {
        batchesUnderWay--;
    }

    /** The lock also makes all marks visible to this thread. */
    synchronized void endProbing() {
        if (flags.rows() > 0 && batchesUnderWay > 0) {
            throw new IllegalStateException(
                    "another probe is in the middle of a batch; read that to its end, or close that probe, first");
        }
        ended = flags.rows() > 0;
    }

    /** Claims the next batch of build rows for one probe, and returns its first row. */
    long claimUnmatched() {
        return nextUnmatched.getAndAdd(Segments.BATCH);
    }

    public JoinSpec shape() {
        return shape;
    }

    public JoinSide side() {
        return side;
    }

    public int rows() {
        return store.rows();
    }

    public boolean hasUniqueKeys() {
        return index.distinctKeys() == index.rows();
    }

    public boolean hasNullKey() {
        return keyColumns.stream().anyMatch(store::hasNulls);
    }

    public ColumnData key(int key) {
        return store.view(keyColumns.get((int) Arguments.inRange("key", key, 0, keyColumns.size() - 1)), false);
    }

    public long distinctKeys() {
        return index.distinctKeys();
    }

    public long bytes() {
        return operation.meter().bytes() + (nullLegs == null ? 0 : nullLegs.bytes());
    }

    @Override
    public void close() {
        if (nullLegs != null) {
            nullLegs.close();
        }
        operation.close();
    }
}
