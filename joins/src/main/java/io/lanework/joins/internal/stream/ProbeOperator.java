package io.lanework.joins.internal.stream;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.kind.NullPass;
import io.lanework.joins.internal.kind.UnknownMarker;
import io.lanework.joins.internal.match.CandidateCursor;
import io.lanework.joins.internal.match.HashProber;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One thread's way through one probe batch after another, as a queue of stages that each take small steps. */
public final class ProbeOperator implements AutoCloseable {
    /** Does a batch's worth of work, and leaves any rows in {@link #found}. Returns false once it has none left to do. */
    private interface Stage {
        boolean step();
    }

    private final BuildSide built;
    private final JoinSpec shape;
    private final Operation operation;
    private final SideColumns batch;
    private final CandidateCursor cursor;
    private final Map<TableFormat, HashProber> probers = new HashMap<>();
    private final Map<JoinSide, RowPairs> loneRows = new EnumMap<>(JoinSide.class);
    private final Queue<Stage> stages = new ArrayDeque<>();
    private final RowPairs none = RowPairs.wrap(JoinSide.LEFT, new int[0], new int[0]);

    /** Holds the memory of the batch under way, if there is one. */
    private @Nullable Operation scratch;

    private RowPairs found = none;

    /** @param shape the table's own, but perhaps with other predicates */
    public ProbeOperator(BuildSide built, JoinSpec shape, Workspace workspace) {
        this.built = built;
        this.shape = shape;
        operation = Operation.begin(workspace);
        batch = new SideColumns(shape, built.side.other(), operation);
        cursor = new CandidateCursor(built.side, Segments.BATCH);
    }

    public void start(Column[] columns) {
        abandon();
        operation.resume();
        batch.clear();
        batch.add(columns);
        built.beginBatch();
        Operation step = operation.nested();
        scratch = step;
        JoinSpec spec = built.bind(shape, batch);
        JoinSide probeSide = built.side.other();
        KindStage kind = KindStage.of(
                spec.kind(),
                false,
                side -> side == probeSide ? MatchFlags.allocate(side, batch.rows(), step) : built.flags);
        PairFilters filter = new PairFilters(step);
        ConditionPlan predicates = ProbePass.predicates(NormalizedKey.ofTypes(spec.keys()), spec.keys(), spec);
        match(
                new ProbePass(built.index, predicates.normalizedKey().source(probeSide, spec), predicates.filters()),
                kind,
                filter,
                step);
        if (built.nullLegs != null && NullPass.isNeeded(spec)) {
            KindStage undecided = new UnknownMarker(
                    built.side == JoinSide.LEFT ? built.undecided : Objects.requireNonNull(kind.settled()));
            built.nullLegs.of(spec, step).forEach(leg -> match(leg, undecided, filter, step));
        }
        long[] next = {0};
        emit(kind, probeSide, () -> (next[0] += Segments.BATCH) - Segments.BATCH);
    }

    public void startUnmatched() {
        abandon();
        built.endProbing();
        emit(
                KindStage.of(
                        shape.kind(),
                        false,
                        side -> side == built.side ? built.flags : new MatchFlags(side, MemorySegment.NULL)),
                built.side,
                built::claimUnmatched);
    }

    private void match(ProbePass leg, KindStage kind, PairFilters filter, Operation step) {
        stages.add(() -> {
            HashProber prober =
                    probers.computeIfAbsent(leg.index().scheme(), scheme -> new HashProber(scheme, operation));
            cursor.begin(
                    prober.aim(
                            leg.index(), leg.probe().open(step), 0, leg.probe().rows()),
                    kind.settled());
            return false;
        });
        Consumer<RowPairs> test = filter.of(leg.filters()).get();
        Consumer<RowPairs> partners = kind.newWorker(pairs -> found = pairs);
        stages.add(() -> {
            RowPairs candidates = cursor.next();
            if (candidates != null) {
                test.accept(candidates);
                partners.accept(candidates);
            }
            return candidates != null;
        });
    }

    /** @param claim gives the first row of the next batch */
    private void emit(KindStage kind, JoinSide side, LongSupplier claim) {
        for (DeferredRows deferred : kind.deferredRows()) {
            if (deferred.flags().side() == side) {
                stages.add(() -> select(deferred, claim.getAsLong()));
            }
        }
    }

    private boolean select(DeferredRows deferred, long first) {
        MatchFlags flags = deferred.flags();
        if (first >= flags.rows()) {
            return false;
        }
        int count = Segments.batch(first, flags.rows());
        if (flags.side() == built.side && built.nullLegs != null) {
            IntStream.range((int) first, (int) first + count)
                    .filter(built.undecided::isSettled)
                    .forEach(row -> flags.settle(row, MatchFlags.UNKNOWN));
        }
        found = loneRows.computeIfAbsent(flags.side(), _ -> new RowPairs(OutputShape.of(shape.kind())));
        deferred.select((int) first, count, found);
        return true;
    }

    /** Takes one step, and returns its rows, which may be none; or null at the end. */
    public @Nullable RowPairs step() {
        operation.resume();
        operation.checkCancelled();
        found = none;
        while (!stages.isEmpty()) {
            if (stages.element().step()) {
                return found;
            }
            stages.remove();
        }
        abandon();
        return null;
    }

    /** Forgets what is left of the batch. */
    public void abandon() {
        stages.clear();
        if (scratch != null) {
            scratch.close();
            scratch = null;
            built.endBatch();
        }
    }

    @Override
    public void close() {
        abandon();
        operation.close();
    }
}
