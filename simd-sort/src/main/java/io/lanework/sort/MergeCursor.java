package io.lanework.sort;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.sort.internal.MergeInput;
import io.lanework.sort.internal.MergeTree;
import io.lanework.sort.internal.RunCursor;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A merge that pauses whenever its output is full. See {@link Merges} for the rules.
 *
 * <p>The runs must stay alive and unchanged until it is closed. Calls that overlap in time throw {@link
 * java.util.ConcurrentModificationException}.
 */
public final class MergeCursor implements AutoCloseable {
    private final List<Entries> runs;
    private final Workspace workspace;
    private final MergeTree tree;

    /** The output that is known to overlap no run. Checking that anew would cost each small call as much as the runs. */
    private @Nullable Entries checked;

    private final CallGuard guard;
    private boolean hasFailed;

    MergeCursor(List<Entries> runs, SortOrder order, Workspace workspace) {
        this.runs = runs;
        this.workspace = workspace;
        for (int i = 0; i < runs.size(); i++) {
            checkShape("run " + i, runs.get(i));
            Arguments.readable("run " + i, runs.get(i).keys);
            Arguments.readable("run " + i, runs.get(i).payloads);
        }
        ColumnType type = runs.isEmpty() ? ColumnType.LONG : runs.getFirst().type;
        int payloadWidth = runs.isEmpty() ? 0 : runs.getFirst().payloadWidth;
        MergeInput input = new MergeInput(type, SortOrder.code(order, type), runs.size());
        Operation owner = Operation.beginLasting(workspace); // holds the queues between calls
        guard = new CallGuard("the merge", "read it on one thread at a time", owner::close);
        List<RunCursor> cursors = runs.stream().map(Entries::asRun).toList();
        tree = new MergeTree(cursors, type.byteSize(), payloadWidth, input, new GrowableBuffer(owner), owner);
    }

    /** {@return the number of entries that are still to come} */
    public long remaining() {
        return tree.remaining();
    }

    /**
     * Writes the next entries into {@code out}, from its start, until it is full or the runs end.
     *
     * @return the number written
     * @throws IllegalStateException if this cursor is closed, or an earlier call failed after it began to merge
     */
    public long next(Entries out) {
        try (var _ = guard.exclusive();
                Operation call = Operation.begin(workspace)) {
            if (hasFailed) {
                throw new IllegalStateException("the merge has failed; open a new one");
            }
            checkOutput(Objects.requireNonNull(out, "out"));
            RunCursor room = out.asRun();
            hasFailed = true;
            tree.next(room, call);
            hasFailed = false;
            return out.size() - room.left();
        }
    }

    @SuppressWarnings("ReferenceEquality") // entries are immutable, so the same object is the same memory
    private void checkOutput(Entries out) {
        out.checkWritable("out", "out's payloads");
        if (out != checked) {
            checkShape("out", out);
            for (Entries run : runs) {
                Arguments.disjoint("out", out.keys, "a run", run.keys);
                Arguments.disjoint("out", out.keys, "a run", run.payloads);
                Arguments.disjoint("out", out.payloads, "a run", run.keys);
                Arguments.disjoint("out", out.payloads, "a run", run.payloads);
            }
            checked = out;
        }
    }

    private void checkShape(String name, Entries entries) {
        Entries first = runs.isEmpty() ? entries : runs.getFirst();
        if (entries.type != first.type || entries.payloadWidth != first.payloadWidth) {
            throw new IllegalArgumentException(
                    name + " has " + entries.shape() + ", but run 0 has " + first.shape() + "; make them alike");
        }
    }

    /** Gives the queues back to the workspace. Closing again does nothing. */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return "merge of " + runs.size() + " runs, with " + remaining() + " entries to come";
    }
}
