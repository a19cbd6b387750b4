package io.lanework.arrow.internal.memory;

import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.LONG;

import io.lanework.arrow.internal.vector.Vectors;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.Lifetime;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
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
    private final Map<Object, Object> computed = new HashMap<>();

    private Call(Workspace workspace, boolean onHeap) {
        this.workspace = workspace;
        operation = Operation.begin(workspace);
        memory = onHeap ? HEAP : (bytes, _) -> operation.spill().allocate(bytes);
    }

    public static Call begin(Workspace workspace) {
        return new Call(workspace, false);
    }

    /** Begins a call whose converted columns are its result. */
    public static Call beginOnHeap(Workspace workspace) {
        return new Call(workspace, true);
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

    /** Views a buffer, which stays allocated until this call ends. */
    public synchronized MemorySegment retain(ArrowBuf buffer) {
        if (buffer.capacity() > 0) {
            if (buffer.refCnt() == 0) {
                throw new IllegalStateException("a vector was closed during the call; keep it open until that returns");
            }
            buffer.getReferenceManager().retain();
            retained.add(buffer);
        }
        return Vectors.segment(buffer);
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

    public MemorySegment ints(int count, IntUnaryOperator valueAt) {
        MemorySegment values = allocate((long) count * Integer.BYTES);
        inParallel(count, (first, size) -> {
            for (long i = first; i < first + size; i++) {
                values.setAtIndex(INT, i, valueAt.applyAsInt((int) i));
            }
        });
        return values;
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

    /** The row ids from 0 to {@code rows - 1}. */
    public MemorySegment allRows(int rows) {
        return ints(rows, row -> row);
    }

    @Override
    public synchronized void close() {
        operation.close();
        retained.forEach(ArrowBuf::close);
    }
}
