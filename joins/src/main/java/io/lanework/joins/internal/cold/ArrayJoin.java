package io.lanework.joins.internal.cold;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.joins.internal.sink.Collected;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.joins.internal.spec.Tuning;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.Twins;
import io.lanework.kernels.internal.work.Block;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A plain hash join on arrays, which is to the stages what a scalar kernel is to its vector twin. The stages load over a hundred
 * classes and read segments, which are slow until compiled. That start is put off until plain joins have cost about as much, so
 * a program that joins little never pays for it, and no other loses more than that once.
 */
public final class ArrayJoin {
    /** The rows, read or returned, that this JVM may still join here. Each takes under 32 bytes of heap. */
    private static final AtomicLong ALLOWANCE =
            new AtomicLong(Math.min(1 << 22, Runtime.getRuntime().maxMemory() / 512));

    /** Charged for each join, so that many tiny ones end the allowance too. */
    private static final int ROWS_A_CALL = 1 << 10;

    private final Shape shape;
    private final Operation operation;
    private final Tally tally;
    private final int[] left;
    private final int[] right;
    private int size;

    private ArrayJoin(Shape shape, int rows, Operation operation, Tally tally) {
        this.shape = shape;
        this.operation = operation;
        this.tally = tally;
        left = new int[rows];
        right = new int[rows];
    }

    /** Whether the next run of a join would be tried here. */
    public static boolean isNext(Spec spec, Workspace workspace) {
        return fits(spec, workspace) && Twins.allowsStandIns() && spec.inputRows() < ALLOWANCE.get();
    }

    /** One integer key, and nothing asked of the algorithm, the threads or the memory. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean fits(Spec spec, Workspace workspace) {
        return workspace == Workspace.temporary()
                && spec.algorithm() == JoinAlgorithm.AUTO
                && spec.tuning() == Tuning.DEFAULTS
                && spec.conditions().size() == 1
                && spec.conditions().getFirst() instanceof Key key
                && key.columns().areIntegers()
                && !key.matchesNulls()
                && spec.kind() != JoinKind.MARK
                && spec.kind() != JoinKind.NULL_AWARE_ANTI
                && spec.order() != JoinOrder.KEYS
                && spec.sorted().isEmpty()
                && spec.partitions().isEmpty();
    }

    /** Finds the rows of a join, or returns null if that is for the stages. */
    public static @Nullable ArrayJoin attempt(Spec spec, Workspace workspace, Tally tally) {
        if (!isNext(spec, workspace)) {
            return null;
        }
        ArrayJoin join = run(spec, ALLOWANCE.addAndGet(-spec.inputRows() - ROWS_A_CALL), tally);
        if (join != null) {
            ALLOWANCE.addAndGet(-join.size);
        }
        return join;
    }

    /** Returns null if the partners alone are more than {@code mostPairs}, which is found in linear time. */
    public static @Nullable ArrayJoin run(Spec spec, long mostPairs, Tally tally) {
        Operation operation = Operation.begin(Workspace.temporary()); // only to notice an interrupt; it holds nothing
        spec.checkReadable(operation);
        operation.checkCancelled();
        Shape shape = Shape.of(spec.kind());
        JoinSide probe = shape.keptSide();
        tally.planned(JoinAlgorithm.NO_PARTITION_HASH, probe.other());
        Partners partners = new Partners(((Key) spec.conditions().getFirst()).columns(), probe, operation, tally);
        long pairs = shape == Shape.PAIRS ? partners.pairs() : 0;
        if (pairs > mostPairs) {
            return null;
        }
        long lone = spec.kind() == JoinKind.INNER ? 0 : spec.inputRows();
        ArrayJoin join = new ArrayJoin(shape, (int) (pairs + lone), operation, tally);
        join.list(spec, partners);
        tally.addRows(join.size);
        tally.lap(JoinPhase.MATCH);
        return join;
    }

    private void list(Spec spec, Partners partners) {
        JoinKind kind = spec.kind();
        boolean wantsPartner = kind == JoinKind.LEFT_SEMI || kind == JoinKind.RIGHT_SEMI;
        boolean keepsLone = kind != JoinKind.INNER && kind != JoinKind.RIGHT && !wantsPartner;
        int probeRows = spec.rows(shape.keptSide());
        long matches = 0;
        for (int row = 0; row < probeRows; row++) {
            int partner = partners.first(row);
            if (partner < 0 ? keepsLone : wantsPartner) {
                add(shape == Shape.RIGHT_ROWS ? -1 : row, shape == Shape.RIGHT_ROWS ? row : -1);
            }
            for (; partner >= 0; partner = shape == Shape.PAIRS ? partners.next(partner) : -1) {
                matches++;
                if (shape == Shape.PAIRS) {
                    add(row, partner);
                }
            }
        }
        if (kind == JoinKind.RIGHT || kind == JoinKind.FULL) {
            for (int row : partners.loneBuildRows()) {
                add(-1, row);
            }
        }
        tally.addTask(0, 0, partners.lookups(), matches, matches);
    }

    private void add(int leftRow, int rightRow) {
        left[size] = leftRow;
        right[size++] = rightRow;
    }

    public long count() {
        return size;
    }

    public void stream(Consumer<? super JoinBatch> consumer) {
        Pairs batch = new Pairs(shape);
        for (int first = 0; first < size; first += Segments.BATCH) {
            operation.checkCancelled();
            batch.size = Segments.batch(first, size);
            System.arraycopy(left, first, batch.left, 0, batch.size);
            System.arraycopy(right, first, batch.right, 0, batch.size);
            consumer.accept(batch);
        }
        tally.lap(JoinPhase.FINISH);
    }

    public Collected collect() {
        int leftRows = shape.has(JoinSide.LEFT) ? size : 0;
        int rightRows = shape.has(JoinSide.RIGHT) ? size : 0;
        Block block = Block.allocate(Integer.BYTES * ((long) leftRows + rightRows), Arena.ofShared());
        MemorySegment leftColumn = column(left, leftRows, block.memory());
        MemorySegment rightColumn = column(right, rightRows, block.memory().asSlice(leftColumn.byteSize()));
        tally.lap(JoinPhase.FINISH);
        return new Collected(size, leftColumn, rightColumn, block);
    }

    private static MemorySegment column(int[] rows, int count, MemorySegment memory) {
        MemorySegment.copy(rows, 0, memory, Segments.INT, 0, count);
        return memory.asSlice(0, (long) count * Integer.BYTES).asReadOnly();
    }
}
