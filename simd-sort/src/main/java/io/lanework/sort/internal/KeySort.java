package io.lanework.sort.internal;

import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.HandOverPolicy;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyEncoding;
import java.lang.foreign.MemorySegment;
import java.util.function.LongBinaryOperator;

/** Sorts bare keys of any type, order and storage: encodes them where they lie, sorts them as signed, decodes them. */
public record KeySort(int width, KeyEncoding code, Operation operation) {
    /** About what a large sort takes on scalar kernels. */
    private static final long SCALAR_NANOS_PER_KEY = 30;

    /** Sorts by the fastest method. */
    public void sort(MemorySegment segment) {
        SortableKeys<?> keys = SortableKeys.inPlace(segment, width);
        if (keys == null) {
            MemorySegment copy = NativeWindow.nativeInput(segment, operation);
            sort(copy);
            segment.copyFrom(copy);
        } else {
            whileEncoded(keys, () -> sortSigned(keys, operation.workers.countFor(keys.count()), operation));
        }
    }

    /** Sorts signed keys by the fastest method. */
    public static <D> void sortSigned(SortableKeys<D> keys, int workers, Operation operation) {
        if (!new NaturalRuns<>(keys, workers, operation).sort()) {
            HandOverPolicy.expect(keys.count() * SCALAR_NANOS_PER_KEY / workers);
            new Quicksort<>(keys, operation).sort(keys.first(), keys.first() + keys.count(), workers);
        }
    }

    public void mergeSort(MemorySegment segment) {
        operation.memory.reserve((segment.isNative() ? 1 : 2) * segment.byteSize());
        SortableKeys<MemorySegment> keys = SortableKeys.of(NativeWindow.nativeInput(segment, operation), width);
        MemorySegment spare = operation.memory.allocate(segment.byteSize());
        int workers = operation.workers.countFor(keys.count());
        HandOverPolicy.expect(keys.count() * SCALAR_NANOS_PER_KEY / workers);
        whileEncoded(
                keys, () -> new MergeSort(width, false, operation).sort(keys.data(), keys.count(), spare, workers));
        NativeWindow.deliver(keys.data(), segment);
    }

    /** Runs a sort on the encoded keys. Whatever happens, all keys are decoded afterwards. */
    private <D> void whileEncoded(SortableKeys<D> keys, Runnable sort) {
        if (!code.changesKeys()) {
            sort.run();
            return;
        }
        // The keys of each worker from encodedFrom up to encodedTo are encoded.
        int workers = operation.workers.countFor(keys.count());
        long[] encodedFrom = new long[workers];
        long[] encodedTo = new long[workers];
        try {
            operation.workers.forEachChunk(keys.count(), workers, (part, from, to) -> {
                encodedFrom[part] = from;
                recode(from, to, encodedTo, part, (at, count) -> keys.encode(at, (int) count, code));
            });
            sort.run();
            operation.workers.forEachChunk(
                    keys.count(),
                    workers,
                    (part, from, to) ->
                            recode(from, to, encodedFrom, part, (at, count) -> keys.decode(at, (int) count, code)));
        } finally {
            for (int part = 0; part < workers; part++) {
                for (long at = encodedFrom[part]; at < encodedTo[part]; ) {
                    at = keys.decode(at, Segments.batch(at, encodedTo[part]), code);
                }
            }
        }
    }

    /** Notes how far a worker got, even if it fails. It does so once, since the workers' notes share cache lines. */
    private void recode(long from, long to, long[] reached, int part, LongBinaryOperator batch) {
        long at = from;
        try {
            while (at < to) {
                operation.checkCancelled();
                at = batch.applyAsLong(at, Segments.batch(at, to));
            }
        } finally {
            reached[part] = at;
        }
    }
}
