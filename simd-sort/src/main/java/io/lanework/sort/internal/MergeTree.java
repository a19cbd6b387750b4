package io.lanework.sort.internal;

import io.lanework.kernels.internal.work.Buffer;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A stable multiway merge: a tree of two-way merges, joined by queues that together stay in L2. The output pulls keys up
 * the tree, so each is read from memory once and written once, and the merge can pause after any key.
 */
public final class MergeTree {
    private static final int SMALLEST_QUEUE = 4 * MergeKernel.LARGEST_STEP;
    private static final int LARGEST_QUEUE = 2048;

    private final TwoWayMerge merge;
    private final int keyWidth;
    private final int tupleWidth;
    private final long queueLength;
    private final Operation operation;
    private final Node root;

    private final MemorySegment queues;

    private long queueBytes;

    /** Runs may be on the heap. The tree consumes them, and keeps its queues in {@code memory}. */
    public MergeTree(List<Run> runs, int keyWidth, boolean payloads, Buffer memory, Operation operation) {
        this.keyWidth = keyWidth;
        this.operation = operation;
        merge = new TwoWayMerge(keyWidth, payloads);
        tupleWidth = keyWidth + (payloads ? Integer.BYTES : 0);
        long share = operation.caches().level2() / 2 / tupleWidth / Math.max(runs.size(), 1);
        queueLength = Math.clamp(share, SMALLEST_QUEUE, LARGEST_QUEUE) & -MergeKernel.LARGEST_STEP;
        root = runs.isEmpty() ? new Leaf(new Run(MemorySegment.NULL, 0, 0)) : build(runs);
        queues = memory.atLeast(root.queueBytesBelow());
        root.connect();
    }

    /** The most runs that can be merged before the queues outgrow L2. */
    static int fanIn(int keyWidth, Operation operation) {
        return (int) Math.max(4, operation.caches().level2() / 2 / keyWidth / SMALLEST_QUEUE);
    }

    /** The keys that are still to come. */
    public long remaining() {
        return root.unsent;
    }

    /** Fills native {@code out}, as far as there are keys. */
    public void next(Run out) {
        root.send(out, 1);
    }

    private Node build(List<Run> runs) {
        int half = runs.size() / 2;
        return half == 0
                ? new Leaf(runs.getFirst())
                : new Fork(build(runs.subList(0, half)), build(runs.subList(half, runs.size())));
    }

    private abstract class Node {
        /** The keys of this subtree that have not left it. */
        long unsent;

        /** What the parent reads. */
        Run queue = new Run(MemorySegment.NULL, 0, 0);

        private Run room = queue;
        private long capacity;

        /** Sends keys until {@code out} has less room than {@code enough}, or there are no more. */
        abstract void send(Run out, int enough);

        long queueBytesBelow() {
            return 0;
        }

        /** Gives the nodes below their queues. */
        void connect() {}

        long ownQueueBytes() {
            return Math.min(queueLength, unsent) * tupleWidth;
        }

        void openQueue() {
            capacity = Math.min(queueLength, unsent);
            MemorySegment keys = queues.asSlice(queueBytes, capacity * keyWidth);
            MemorySegment payloads = queues.asSlice(queueBytes + keys.byteSize(), capacity * (tupleWidth - keyWidth));
            queueBytes += capacity * tupleWidth;
            queue = new Run(keys, payloads, 0, 0);
            room = new Run(keys, payloads, 0, 0);
            connect();
        }

        /** Makes sure that the queue holds a whole step, or else all the rest. */
        final void refill() {
            if (queue.left() < MergeKernel.LARGEST_STEP && unsent > 0) {
                // The leftover goes just before a step boundary, so that vector stores start on a cache line.
                long start = queue.left() == 0 ? 0 : Math.min(MergeKernel.LARGEST_STEP - queue.left(), queue.at);
                queue.moveTo(room.span(start, capacity), queue.left(), keyWidth);
                send(room, room.left() >= unsent ? 1 : MergeKernel.LARGEST_STEP);
                queue.span(start, room.at);
            }
        }
    }

    private final class Leaf extends Node {
        private final Run run;

        Leaf(Run run) {
            this.run = run;
            unsent = run.left();
        }

        private boolean isReadInPlace() {
            return run.keys.isNative() && run.payloads.isNative();
        }

        @Override
        long ownQueueBytes() {
            return isReadInPlace() ? 0 : super.ownQueueBytes();
        }

        @Override
        void openQueue() {
            if (isReadInPlace()) {
                queue = run;
                unsent = 0;
            } else {
                super.openQueue();
            }
        }

        @Override
        void send(Run out, int enough) {
            run.moveTo(out, Math.min(unsent, out.left()), keyWidth);
            unsent = run.left();
        }
    }

    private final class Fork extends Node {
        private final Node left;
        private final Node right;

        Fork(Node left, Node right) {
            this.left = left;
            this.right = right;
            unsent = left.unsent + right.unsent;
        }

        @Override
        long queueBytesBelow() {
            return left.ownQueueBytes() + left.queueBytesBelow() + right.ownQueueBytes() + right.queueBytesBelow();
        }

        @Override
        void connect() {
            left.openQueue();
            right.openQueue();
        }

        @Override
        void send(Run out, int enough) {
            while (unsent > 0 && out.left() >= enough) {
                operation.checkCancelled();
                left.refill();
                right.refill();
                long start = out.at;
                merge.advance(left.queue, right.queue, out);
                unsent -= out.at - start;
            }
        }
    }
}
