package io.lanework.joins.internal.stream;

import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.Filter;
import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.kind.Kind;
import io.lanework.joins.internal.kind.Leftover;
import io.lanework.joins.internal.kind.NullPass;
import io.lanework.joins.internal.kind.Undecided;
import io.lanework.joins.internal.match.Cursor;
import io.lanework.joins.internal.match.HashProber;
import io.lanework.joins.internal.plan.Predicates;
import io.lanework.joins.internal.spec.Spec;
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
public final class Probing implements AutoCloseable {
    /** Does a batch's worth of work, and leaves any rows in {@link #found}. Returns false once it has none left to do. */
    private interface Stage {
        boolean step();
    }

    private final Built built;
    private final Spec shape;
    private final Operation operation;
    private final SideStore batch;
    private final Cursor cursor;
    private final Map<Scheme, HashProber> probers = new HashMap<>();
    private final Map<JoinSide, Pairs> loneRows = new EnumMap<>(JoinSide.class);
    private final Queue<Stage> stages = new ArrayDeque<>();
    private final Pairs none = Pairs.wrap(JoinSide.LEFT, new int[0], new int[0]);

    /** Holds the memory of the batch under way, if there is one. */
    private @Nullable Operation scratch;

    private Pairs found = none;

    /** @param shape the table's own, but perhaps with other predicates */
    public Probing(Built built, Spec shape, Workspace workspace) {
        this.built = built;
        this.shape = shape;
        operation = Operation.begin(workspace);
        batch = new SideStore(shape, built.side.other(), operation);
        cursor = new Cursor(built.side, Segments.BATCH);
    }

    public void start(Column[] columns) {
        abandon();
        operation.resume();
        batch.clear();
        batch.add(columns);
        built.beginBatch();
        Operation step = operation.nested();
        scratch = step;
        Spec spec = built.bind(shape, batch);
        JoinSide probeSide = built.side.other();
        Kind kind = Kind.of(
                spec.kind(), false, side -> side == probeSide ? Marks.allocate(side, batch.rows(), step) : built.marks);
        Filter filter = new Filter(step);
        Predicates predicates = Leg.predicates(Word.ofTypes(spec.keys()), spec.keys(), spec);
        match(
                new Leg(built.index, predicates.word().source(probeSide, spec), predicates.filters()),
                kind,
                filter,
                step);
        if (built.nullLegs != null && NullPass.isNeeded(spec)) {
            Kind undecided = new Undecided(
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
                Kind.of(
                        shape.kind(),
                        false,
                        side -> side == built.side ? built.marks : new Marks(side, MemorySegment.NULL)),
                built.side,
                built::claimUnmatched);
    }

    private void match(Leg leg, Kind kind, Filter filter, Operation step) {
        stages.add(() -> {
            HashProber prober =
                    probers.computeIfAbsent(leg.index().scheme(), scheme -> new HashProber(scheme, operation));
            cursor.begin(
                    prober.aim(
                            leg.index(), leg.probe().open(step), 0, leg.probe().rows()),
                    kind.settled());
            return false;
        });
        Consumer<Pairs> test = filter.of(leg.filters()).get();
        Consumer<Pairs> partners = kind.newWorker(pairs -> found = pairs);
        stages.add(() -> {
            Pairs candidates = cursor.next();
            if (candidates != null) {
                test.accept(candidates);
                partners.accept(candidates);
            }
            return candidates != null;
        });
    }

    /** @param claim gives the first row of the next batch */
    private void emit(Kind kind, JoinSide side, LongSupplier claim) {
        for (Leftover leftover : kind.leftovers()) {
            if (leftover.marks().side() == side) {
                stages.add(() -> select(leftover, claim.getAsLong()));
            }
        }
    }

    private boolean select(Leftover leftover, long first) {
        Marks marks = leftover.marks();
        if (first >= marks.rows()) {
            return false;
        }
        int count = Segments.batch(first, marks.rows());
        if (marks.side() == built.side && built.nullLegs != null) {
            IntStream.range((int) first, (int) first + count)
                    .filter(built.undecided::isSettled)
                    .forEach(row -> marks.settle(row, Marks.UNKNOWN));
        }
        found = loneRows.computeIfAbsent(marks.side(), _ -> new Pairs(Shape.of(shape.kind())));
        leftover.select((int) first, count, found);
        return true;
    }

    /** Takes one step, and returns its rows, which may be none; or null at the end. */
    public @Nullable Pairs step() {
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
