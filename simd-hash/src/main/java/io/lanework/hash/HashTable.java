package io.lanework.hash;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A growing hash table that numbers distinct keys 0, 1, 2 and so on, in the order in which it first sees them. Such an
 * id indexes the caller's own arrays of aggregates or payloads. Where all keys differ, it is the key's row.
 *
 * <p>A key has one or more columns of any type. Keys are equal as in SQL's {@code GROUP BY}: null equals null, the two
 * zeros of a float are equal, and so are all NaNs. The table copies the keys that it adds, and holds almost
 * 2<sup>31</sup>.
 *
 * <p>A call that fails or is cancelled has added the keys of some of its first rows, and leaves the table usable.
 *
 * <p>With {@link Workspace#temporary()}, the default, only the thread that built the table may use and close it. With any
 * other {@linkplain Builder#using workspace}, any thread may, and several may {@link #find} at once while none changes the table.
 * Other calls that overlap throw {@link java.util.ConcurrentModificationException}.
 */
public final class HashTable implements AutoCloseable {
    private final List<ColumnType> types;
    private final Workspace workspace;

    /** The only thread that may use a table with the temporary workspace. */
    private final @Nullable Thread confinedTo;

    private final DistinctKeys groups;
    private final CallGuard guard;

    /** @param owner holds the memory that outlasts a call */
    private HashTable(Builder builder, Operation owner) {
        types = builder.types;
        workspace = builder.workspace;
        confinedTo = ((WorkspaceState) workspace).isTemporary() ? Thread.currentThread() : null;
        guard = new CallGuard("the table", "calls may overlap only if none changes it", owner::close);
        groups = new DistinctKeys(types, owner);
        // A batch is given room as if all its keys were new.
        groups.reserve(builder.expectedKeys == 0 ? 0 : builder.expectedKeys + Segments.BATCH, owner);
    }

    /** {@return a builder for a table whose keys have one column of each of {@code types}} */
    public static Builder builder(ColumnType... types) {
        if (types.length == 0) {
            throw new IllegalArgumentException("types is empty; pass the type of each column of a key");
        }
        return new Builder(List.of(types));
    }

    /** {@return the number of distinct keys, which is the id that the next one gets} */
    public int size() {
        return groups.size();
    }

    /** Adds the keys that are absent, and returns how many that were. */
    public int insert(Column keys) {
        return insert(List.of(keys));
    }

    /** As {@link #insert(Column)}, for keys of several columns. */
    public int insert(List<Column> keys) {
        return add(keys, null);
    }

    /** Adds the keys that are absent, writes the id of every row's key as an int, and returns how many keys were added. */
    public int groupIds(Column keys, MemorySegment ids) {
        return groupIds(List.of(keys), ids);
    }

    /** As {@link #groupIds(Column, MemorySegment)}, for keys of several columns. */
    public int groupIds(List<Column> keys, MemorySegment ids) {
        return add(keys, Objects.requireNonNull(ids, "ids"));
    }

    private int add(List<Column> keys, @Nullable MemorySegment ids) {
        try (var _ = guard().exclusive();
                Operation operation = Operation.begin(workspace)) {
            KeyColumns key = open(keys, operation);
            int before = size();
            groups.add(
                    key, ids == null ? null : key.output("ids", ids, Integer.BYTES, key.size(), operation), operation);
            return size() - before;
        }
    }

    /**
     * Writes the id of every row's key as an int, or -1 if the key is absent, and returns how many rows were found. Long
     * columns are shared among the workspace's threads.
     */
    public int find(Column keys, MemorySegment ids) {
        return find(List.of(keys), ids);
    }

    /** As {@link #find(Column, MemorySegment)}, for keys of several columns. */
    public int find(List<Column> keys, MemorySegment ids) {
        try (var _ = guard().shared();
                Operation operation = Operation.begin(workspace)) {
            KeyColumns key = open(keys, operation);
            return groups.find(key, key.output("ids", ids, Integer.BYTES, key.size(), operation), operation);
        }
    }

    /**
     * Copies one column of the distinct keys. The key with id {@code i} is in row {@code i}. A float zero comes back
     * positive, and a NaN as Java's own.
     *
     * @param column counts from 0
     * @param allocator gives the memory of the copy, which outlives the table
     */
    public Column keys(int column, SegmentAllocator allocator) {
        try (var _ = guard().shared()) {
            return Selections.concat(
                    List.of(groups.keys((int) Arguments.inRange("column", column, 0, types.size() - 1))), allocator);
        }
    }

    /** Forgets all keys, and keeps the memory. Ids start from 0 again. */
    public void clear() {
        try (var _ = guard().exclusive()) {
            groups.clear();
        }
    }

    /** Gives back the table's memory. Later calls, other than to {@link #size} and this method, are refused. */
    @Override
    public void close() {
        if (!guard.isClosed()) {
            guard().close();
        }
    }

    private CallGuard guard() {
        guard.checkOpen();
        if (confinedTo != null && !confinedTo.equals(Thread.currentThread())) {
            throw new WrongThreadException(
                    "the table is confined to the thread that built it, since its workspace is Workspace.temporary(), the"
                            + " default; to use it from others, build it with a workspace from Workspace.builder()");
        }
        return guard;
    }

    private KeyColumns open(List<Column> keys, Operation operation) {
        KeyColumns key = KeyColumns.open("keys", keys, operation);
        if (!key.types().equals(types)) {
            throw new IllegalArgumentException("keys has the types " + key.types() + ", but the table was built for "
                    + types + "; pass columns of those types, in that order");
        }
        return key;
    }

    @Override
    public String toString() {
        return "HashTable[types=" + types + ", size=" + size() + (guard.isClosed() ? ", closed]" : "]");
    }

    /** Collects the settings of a table. */
    public static final class Builder {
        private final List<ColumnType> types;
        private int expectedKeys;
        private Workspace workspace = Workspace.temporary();

        private Builder(List<ColumnType> types) {
            this.types = types;
        }

        /** Makes room for this many distinct keys at once, which saves growing. The table still takes more. */
        public Builder expectedKeys(int keys) {
            expectedKeys = (int) Arguments.inRange("expectedKeys", keys, 0, DistinctKeys.MAX_KEYS);
            return this;
        }

        /**
         * Takes the table's memory, and the threads and cancelling of its calls, from {@code workspace}. The memory
         * counts against the workspace's limit until the table is closed.
         */
        public Builder using(Workspace workspace) {
            this.workspace = Objects.requireNonNull(workspace, "workspace");
            return this;
        }

        /** {@return a new, empty table, which the caller must close} */
        public HashTable build() {
            Operation owner = Operation.beginLasting(workspace);
            try {
                return new HashTable(this, owner);
            } catch (RuntimeException | Error e) {
                owner.close();
                throw e;
            }
        }
    }
}
