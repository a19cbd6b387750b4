package io.lanework.sort;

import io.lanework.kernels.Workspace;
import java.util.List;
import java.util.Objects;

/**
 * Merges of sorted runs. All are stable: of equal keys, those of an earlier run come first, and each run's keep their
 * order. All run on the calling thread, and take scratch memory only for queues that fit in cache.
 *
 * <p>Runs may be any number, of any lengths, and must agree with each other and the output in key type and payload size.
 * Floats must be ordered as {@link Sorts} orders them in place; NaNs tie, and all come out as the canonical NaN. Order is
 * checked as keys are read: a run that is not sorted throws {@link IllegalArgumentException}, after partial output.
 */
public final class Merges {
    private Merges() {}

    /** Merges two ascending runs into the start of {@code out}. */
    public static void merge(Entries left, Entries right, Entries out) {
        List<Entries> runs = List.of(Objects.requireNonNull(left, "left"), Objects.requireNonNull(right, "right"));
        merge(runs, SortOrder.ASCENDING, out, Workspace.temporary());
    }

    /** Merges runs that are sorted in the given order into the start of {@code out}. */
    public static void merge(List<Entries> runs, SortOrder order, Entries out, Workspace workspace) {
        try (MergeCursor cursor = open(runs, order, workspace)) {
            if (Objects.requireNonNull(out, "out").size() < cursor.remaining()) {
                throw new IllegalArgumentException("out is too small: it has room for " + out.size()
                        + " keys, and needs " + cursor.remaining() + "; to merge piece by piece, use Merges.open");
            }
            cursor.next(out);
        }
    }

    /** {@return a merge of runs that are sorted in the given order, to be read piece by piece and then closed} */
    public static MergeCursor open(List<Entries> runs, SortOrder order, Workspace workspace) {
        return new MergeCursor(List.copyOf(Objects.requireNonNull(runs, "runs")), order, workspace);
    }
}
