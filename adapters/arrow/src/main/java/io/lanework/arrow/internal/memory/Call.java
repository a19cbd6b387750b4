package io.lanework.arrow.internal.memory;

import static io.lanework.kernels.internal.jit.Segments.LONG;

import io.lanework.kernels.Predicates;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.Lifetime;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.BitmapFilter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;

/**
 * One public call of the adapter, on its caller's workspace. It allocates converted columns as scratch memory, and retains each Arrow
 * buffer that it reads, so that none is freed under it, whoever closes the vector meanwhile.
 */
public final class Call implements SegmentAllocator, AutoCloseable {
    /** For what outlives a call. The garbage collector frees it. */
    public static final SegmentAllocator HEAP =
            (bytes, _) -> MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
                    .asSlice(0, bytes);

    /** For a join, a grouping or a sort, which reserves its memory beside that of this call. */
    public final Workspace workspace;

    public final Operation operation;

    private final SegmentAllocator memory;
    private final List<ArrowBuf> retained = new ArrayList<>();
    private final List<Lifetime> inputs = new ArrayList<>();
    private final IdentityHashMap<Object, Object> computed = new IdentityHashMap<>();

    private Call(Workspace workspace, Operation operation, boolean onHeap) {
        this.workspace = workspace;
        this.operation = operation;
        memory = onHeap ? HEAP : (bytes, _) -> operation.spill().allocate(bytes);
    }

    public static Call begin(Workspace workspace) {
        return new Call(workspace, operationOn(workspace), false);
    }

    /** Begins a call whose converted columns are its result. */
    public static Call beginOnHeap(Workspace workspace) {
        return new Call(workspace, operationOn(workspace), true);
    }

    /** An operator may plan with all the memory that a limit leaves, so the steps around it go to files if they must and can. */
    private static Operation operationOn(Workspace workspace) {
        WorkspaceState state = WorkspaceState.open(workspace);
        return Operation.begin(state.maySpill() ? state.overflowingToFiles() : state);
    }

    /** Begins a step whose memory is free once it is closed. Several threads may each have one, if it is {@code serial}. */
    public Call step(boolean serial) {
        return new Call(workspace, serial ? operation.nestedSerial() : operation.nested(), false);
    }

    /** The workspace of an operator that is to write its result straight into the given memory. */
    public Workspace collectingInto(SegmentAllocator results) {
        return ((WorkspaceState) workspace).collectingInto(results);
    }

    /** The contents are arbitrary. */
    @Override
    public MemorySegment allocate(long bytes, long alignment) {
        return memory.allocate(bytes, alignment);
    }

    /** The workspace of the small steps around the operator. */
    public Workspace steps() {
        return operation.asWorkspace();
    }

    public Predicates predicates() {
        return Predicates.into(this).using(steps());
    }

    /** Keeps a buffer allocated until this call ends. */
    public void retain(ArrowBuf buffer) {
        if (buffer.refCnt() == 0) {
            throw new IllegalStateException("a vector was closed during the call; keep it open until that returns");
        }
        buffer.getReferenceManager().retain();
        retained.add(buffer);
    }

    /** Checks an input now, and again at each {@link #check}. */
    public void read(Lifetime input) {
        input.check();
        inputs.add(input);
    }

    /** Throws if the caller has cancelled, or has closed an input. */
    public void check() {
        operation.checkCancelled();
        inputs.forEach(Lifetime::check);
    }

    /** Computes what a key stands for only once in this call. */
    public <T> T once(Object key, Class<T> type, Supplier<T> work) {
        Object known = computed.get(key);
        if (known == null) {
            known = work.get();
            computed.put(key, known);
        }
        return type.cast(known);
    }

    public void inParallel(long rows, Workers.BatchTask task) {
        operation.workers.shareBatches(rows, operation.workers.countFor(rows), task);
    }

    public MemorySegment longs(long count, LongUnaryOperator valueAt) {
        MemorySegment values = allocate(count * Long.BYTES);
        inParallel(count, (first, size) -> {
            for (long i = first; i < first + size; i++) {
                values.setAtIndex(LONG, i, valueAt.applyAsLong(i));
            }
        });
        return values;
    }

    /** The ids of the rows that a filter keeps. */
    public MemorySegment rowsOf(BitmapFilter filter) {
        MemorySegment ids = allocate((long) filter.count() * Integer.BYTES);
        filter.rows(ids);
        return ids;
    }

    /** The row ids from 0 to {@code rows - 1}. */
    public MemorySegment allRows(int rows) {
        MemorySegment ids = allocate((long) rows * Integer.BYTES);
        inParallel(rows, (first, count) -> KeyBatch.sequence((int) first, count, ids.asSlice(first * Integer.BYTES)));
        return ids;
    }

    @Override
    public void close() {
        operation.close();
        retained.forEach(ArrowBuf::close);
    }
}
