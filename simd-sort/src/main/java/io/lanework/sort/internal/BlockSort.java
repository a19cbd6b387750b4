package io.lanework.sort.internal;

import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.Encoder;
import io.lanework.kernels.internal.key.KeyEncoding;
import java.lang.foreign.MemorySegment;

/** Sorts each block of {@code size} keys apart. The size is a power of two that divides a batch. */
public record BlockSort(int size, int width, KeyEncoding code, Operation operation) {
    public void sort(MemorySegment segment) {
        long count = segment.byteSize() / width;
        operation.workers.forEachChunk(count / size, operation.workers.countFor(count), (part, from, to) -> {
            NativeWindow window = new NativeWindow(segment, width, operation);
            MemorySegment keys = window.memory();
            Quicksort<MemorySegment> beyondNetworks = new Quicksort<>(SortableKeys.of(keys, width), operation);
            operation.workers.forEachBatch(from * size, to * size, (start, length) -> {
                long first = window.read(start, length);
                if (code.changesKeys()) {
                    Encoder.of(width).pick(length).encode(keys, first, length, code);
                }
                sortSigned(keys, first, first + length, beyondNetworks);
                if (code.changesKeys()) {
                    Encoder.of(width).pick(length).decode(keys, first, length, code);
                }
                window.flush(start, length);
            });
        });
    }

    private void sortSigned(MemorySegment keys, long from, long to, Quicksort<MemorySegment> beyondNetworks) {
        SortKernel<MemorySegment> kernel = SortableKeys.kernels(width).pick(to - from);
        if (size < kernel.smallestNetwork()) {
            BlockKernel.of(width).pick(to - from).sortSmall(keys, from, to, size);
            return;
        }
        for (long block = from; block < to; block += size) {
            if (size <= kernel.largestNetwork()) {
                kernel.network(keys, block, size);
            } else {
                beyondNetworks.sort(block, block + size, 1); // too short to look for cancelling while keys are encoded
            }
        }
    }
}
