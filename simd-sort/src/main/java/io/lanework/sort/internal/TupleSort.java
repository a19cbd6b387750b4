package io.lanework.sort.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.select.Gather;
import java.lang.foreign.MemorySegment;

/**
 * One worker's stable merge sort of keys with int payloads.
 *
 * <p>It subtracts the least key, and sorts the leading bits of what remains together with the position, as one <em>word</em>.
 * Words that fit in an int are sorted as ints, in twice the lanes. If low bits had to be dropped, keys that agree in the
 * others may come out unsorted, and each such run is sorted again by the dropped bits. Those always fit, since they are no
 * more than the position's.
 */
public final class TupleSort {

    /** Fetches unsorted tuples by their positions. */
    private record Source(Gather keys, Gather payloads) {
        Source(Tuples tuples) {
            this(Gather.from(tuples.keys(), tuples.keyWidth()), Gather.from(tuples.payloads(), Integer.BYTES));
        }
    }

    private final MergeSort ofInts;
    private final MergeSort ofLongs;
    private final GrowableBuffer spare;
    private final Operation operation;

    /** @param pairwise whether runs are merged two at a time */
    public TupleSort(boolean pairwise, Operation operation) {
        this.operation = operation;
        ofInts = new MergeSort(Integer.BYTES, pairwise, operation);
        ofLongs = new MergeSort(Long.BYTES, pairwise, operation);
        spare = new GrowableBuffer(operation);
    }

    /** Sorts native tuples into {@code keys}, which has room for a long each, and {@code payloads}. */
    public void sort(Tuples in, MemorySegment keys, MemorySegment payloads) {
        int count = (int) in.count();
        MinMax range = MinMax.of(in.keys(), in.keyWidth(), count, 1, operation);
        int positionBits = Bitmap.bitsFor(count);
        int bits = range.bits() + positionBits;
        int width = bits <= Integer.SIZE ? Integer.BYTES : Long.BYTES;
        WordLayout layout = new WordLayout(width, range.min, Math.max(0, bits - Long.SIZE), positionBits);
        MemorySegment room = spare.atLeast((long) count * Long.BYTES);
        MemorySegment words = width == Long.BYTES ? keys : room; // long words are unpacked in place
        Tuples out = new Tuples(keys, in.keyWidth(), payloads, Integer.BYTES).slice(0, count);

        operation.workers.forEachBatch(
                0,
                count,
                (first, size) ->
                        PackKernel.of(in.keyWidth(), layout).pick(size).pack(in.keys(), first, size, layout, words));
        (width == Integer.BYTES ? ofInts : ofLongs).sort(words, count, width == Long.BYTES ? room : keys, 1);
        operation.workers.forEachBatch(0, count, (first, size) -> Prefetch.range(in.payloads(), 4 * first, 4L * size));
        Source source = new Source(in);
        operation.workers.forEachBatch(0, count, (first, size) -> unpack(words, first, size, layout, source, out));
        if (layout.shift() > 0) {
            sortTies(out, layout);
        }
    }

    /** Writes the tuple that each word stands for. A key is fetched only if its word lacks some of its bits. */
    private static void unpack(MemorySegment words, long first, int count, WordLayout layout, Source in, Tuples out) {
        PackKernel.of(out.keyWidth(), layout).pick(count).unpack(words, first, count, layout, out);
        if (layout.shift() > 0) {
            in.keys.gather(out.payloads(), first, count, out.keys(), first);
        }
        in.payloads.gather(out.payloads(), first, count, out.payloads(), first);
    }

    /** Finds the runs of long keys that agree in their leading bits and are out of order. */
    private void sortTies(Tuples tuples, WordLayout layout) {
        MemorySegment keys = Segments.asNative(tuples.keys());
        long count = tuples.count();
        Source unsorted = new Source(new Tuples(keys, Long.BYTES, spare.memory(), Integer.BYTES));
        Quicksort<MemorySegment> quicksort = new Quicksort<>(SortableKeys.of(keys, Long.BYTES), operation);
        for (long from, to = 0; (from = LongSort.DISPATCH.pick(0).ascendingUntil(keys, to, count)) < count; ) {
            operation.checkCancelled();
            long leading = layout.leadingBits(NativeMemory.getLong(keys, 8L * from));
            to = from;
            while (from > 0 && layout.leadingBits(NativeMemory.getLong(keys, 8L * (from - 1))) == leading) {
                from--;
            }
            while (to < count && layout.leadingBits(NativeMemory.getLong(keys, 8L * to)) == leading) {
                to++;
            }
            WordLayout exact =
                    new WordLayout(Long.BYTES, layout.least() + (leading << layout.shift()), 0, layout.positionBits());

            Segments.copy(tuples.payloads(), from, spare.memory(), from, to - from, Integer.BYTES);
            PackKernel.of(Long.BYTES, exact).pick(0).pack(keys, from, (int) (to - from), exact, keys);
            quicksort.sort(from, to, 1);
            unpack(keys, from, (int) (to - from), exact, unsorted, tuples);
        }
    }
}
