package io.lanework.sort.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stable multiway merge: a tree of two-way merges, joined by queues that together stay in L2. The output pulls keys up
 * the tree, so each is read from memory once and written once, and the merge can pause after any key.
 */
public final class MergeTree {
    private static final int SMALLEST_QUEUE = 4 * MergeKernel.LARGEST_STEP;
    private static final int LARGEST_QUEUE = 2048;

    /** Keeps a kernel's call short enough to be cancelled, and to be compiled as a whole rather than inside its loop. */
    private static final int MAX_AT_ONCE = 1 << 16;

    private final TwoWayMerge merge;
    private final @Nullable MergeInput input;
    private final boolean recodes;
    private final boolean isLoneRun;
    private final long queueLength;
    private final Node root;

    /** The queue memory that no node has yet. */
    private MemorySegment unclaimed;

    /**
     * Runs may be on the heap. The tree consumes them, and keeps its queues in {@code memory}.
     *
     * @param input null for runs of signed keys that are known to ascend
     */
    public MergeTree(
            List<RunCursor> runs,
            int keyWidth,
            int payloadWidth,
            @Nullable MergeInput input,
            GrowableBuffer memory,
            Operation operation) {
        this.input = input;
        recodes = input != null && input.changesKeys();
        merge = new TwoWayMerge(keyWidth, payloadWidth);
        long share = operation.caches().level2() / 2 / (keyWidth + payloadWidth) / Math.max(runs.size(), 1);
        queueLength = Math.clamp(share, SMALLEST_QUEUE, LARGEST_QUEUE) & -MergeKernel.LARGEST_STEP;
        isLoneRun = runs.size() < 2;
        unclaimed = memory.atLeast(roomForQueues(runs) * (keyWidth + payloadWidth));
        root = runs.isEmpty() ? new Leaf(new RunCursor(MemorySegment.NULL, 0, 0), 0) : build(runs, 0, runs.size());
    }

    /** The most runs that can be merged before the queues outgrow L2. */
    static int fanIn(int keyWidth, Operation operation) {
        return (int) Math.max(4, operation.caches().level2() / 2 / keyWidth / SMALLEST_QUEUE);
    }

    /** Whether a fork reads a run where it lies, so that its leaf needs no queue. */
    private boolean isReadInPlace(RunCursor run) {
        return run.isNative() && !recodes && !isLoneRun;
    }

    /** No queue is longer than its subtree, so those of one level hold at most all keys. */
    private long roomForQueues(List<RunCursor> runs) {
        long queues =
                2L * runs.size() - 1 - runs.stream().filter(this::isReadInPlace).count();
        long levels = Bitmap.bitsFor(runs.size()) + 1L;
        return Math.clamp(
                queues * queueLength,
                0,
                levels * runs.stream().mapToLong(RunCursor::left).sum());
    }

    /** The keys that are still to come. */
    public long remaining() {
        return root.unsent;
    }

    /** Fills {@code out}, as far as there are keys. The {@code call} may be a later one than that which built this tree. */
    public void next(RunCursor out, Operation call) {
        long end = out.end;
        while (out.at < end && root.unsent > 0) {
            call.checkCancelled();
            if (out.isNative() && !recodes) {
                root.send(out.span(out.at, Math.min(end, out.at + MAX_AT_ONCE)), 1);
                out.end = end;
            } else {
                root.send(root.room.span(0, Math.min(root.capacity, out.left())), 1);
                if (input != null) {
                    input.restore(root.room.keys, (int) root.room.at);
                }
                merge.copy(root.queue.span(0, root.room.at), out, root.room.at);
            }
        }
    }

    private Node build(List<RunCursor> runs, int from, int to) {
        int middle = (from + to) >>> 1;
        return middle == from
                ? new Leaf(runs.get(from), from)
                : new Fork(build(runs, from, middle), build(runs, middle, to));
    }

    private MemorySegment claim(long bytes) {
        MemorySegment part = unclaimed.asSlice(0, bytes);
        unclaimed = unclaimed.asSlice(bytes);
        return part;
    }

    private abstract class Node {
        final long capacity;

        /** The keys of this subtree that have not left it. */
        long unsent;

        /** What the parent reads. */
        final RunCursor queue;

        /** The same memory, as this node writes it. */
        final RunCursor room;

        /** @param inPlace the run that stands in for a queue, if any */
        Node(long keys, @Nullable RunCursor inPlace) {
            unsent = keys;
            capacity = Math.min(queueLength, keys);
            queue = inPlace != null
                    ? inPlace.span(inPlace.at, inPlace.at)
                    : new RunCursor(claim(capacity * merge.keyWidth()), claim(capacity * merge.payloadWidth()), 0, 0);
            room = new RunCursor(queue.keys, queue.payloads, 0, 0);
        }

        /** Sends keys until native {@code out} has less room than {@code enough}, or there are no more. */
        abstract void send(RunCursor out, int enough);

        /** Tops up the queue, which has less than a step left. Then it holds a whole step, or else all the rest. */
        void refill() {
            // The leftover goes just before a step boundary, so that vector stores start on a cache line.
            long start = queue.left() == 0 ? 0 : Math.min(MergeKernel.LARGEST_STEP - queue.left(), queue.at);
            merge.copy(queue, room.span(start, capacity), queue.left());
            send(room, room.left() >= unsent ? 1 : MergeKernel.LARGEST_STEP);
            queue.span(start, room.at);
        }

        final RunCursor ready() {
            if (queue.left() < MergeKernel.LARGEST_STEP && unsent > 0) {
                refill();
            }
            return queue;
        }
    }

    private final class Leaf extends Node {
        private final RunCursor run;
        private final int number;

        Leaf(RunCursor run, int number) {
            super(run.left(), isReadInPlace(run) ? run : null);
            this.run = run;
            this.number = number;
        }

        @Override
        void refill() {
            if (isReadInPlace(run)) {
                long count = input == null ? unsent : Math.min(unsent, capacity);
                admit(run.keys, run.end, count);
                run.end += count;
            } else {
                super.refill();
            }
        }

        @Override
        void send(RunCursor out, int enough) {
            long count = Math.min(unsent, out.left());
            merge.copy(run, out, count);
            admit(out.keys, out.at - count, count);
        }

        private void admit(MemorySegment keys, long first, long count) {
            if (input != null) {
                input.admit(number, keys, first, (int) count);
            }
            unsent -= count;
        }
    }

    private final class Fork extends Node {
        private final Node left;
        private final Node right;

        Fork(Node left, Node right) {
            super(left.unsent + right.unsent, null);
            this.left = left;
            this.right = right;
        }

        @Override
        void send(RunCursor out, int enough) {
            while (unsent > 0 && out.left() >= enough) {
                long start = out.at;
                merge.advance(left.ready(), right.ready(), out);
                unsent -= out.at - start;
            }
        }
    }
}
