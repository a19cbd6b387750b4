package io.lanework.joins.internal.table;

import io.lanework.hash.internal.scheme.InlineFormat;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.Comparison;
import io.lanework.joins.JoinSide;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.driver.BuildSide;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.driver.ProbePass;
import io.lanework.joins.internal.driver.ProbeSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.inequality.InequalityIndex;
import io.lanework.joins.internal.inequality.InequalityMatch;
import io.lanework.joins.internal.inequality.SideRows;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.output.CarriedColumns;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.InequalityPlanner;
import io.lanework.joins.internal.plan.KeyStatistics;
import io.lanework.joins.internal.plan.OutputPlanner;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.plan.TableChoice;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.internal.rows.RowBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table in memory: copies of the build columns, the {@link BuildSide} over them, and a hash table for each pass. */
public final class StoredTable implements BuiltTable {
    /** So many more candidates for each probe row are not worth an {@link InequalityIndex}. */
    private static final int FEW_DUPLICATES = 16;

    final RowBuffer columns;
    final BuildSide build;
    final Workspace workspace;
    final SideOutput output;

    /** The first of the deferred build rows that no probe has taken. */
    final AtomicLong nextDeferredRow = new AtomicLong();

    /** Those of each key, if the table holds them inline. */
    private final List<Integer> keyWords;

    private final JoinSpec spec;
    private final Operation operation;
    private final Map<Object, PassIndex> indexes = new HashMap<>();
    private final List<Operation> partOwners = new ArrayList<>();
    private final Map<Integer, KeyNumbers> keyNumbers = new ConcurrentHashMap<>();
    private long distinctKeys;
    private boolean hasUniqueKeys;

    /** Takes over {@code operation}, which holds all memory but that of the columns and the hash tables, if it succeeds. */
    StoredTable(JoinSpec shape, JoinSide side, RowBuffer columns, Workspace workspace, Operation operation) {
        this.columns = columns;
        this.workspace = workspace;
        this.operation = operation;
        spec = joinWith(
                new RowBuffer(shape.batchTypes(side.other()), operation).view().data(), shape, side, operation);
        build = new BuildSide(spec, side, true, false, operation);
        if (NullPass.appliesTo(shape.kind)) {
            build.nullPatterns(); // now, since probes do not allocate from this operation
        }
        ConditionPlan conditions = ConditionPlan.ofTypes(spec, List.of()).inlined(spec, side, operation);
        keyWords = conditions.normalizedKey().words();

        output = SideOutput.prepare(OutputPlanner.ofTable(spec, side, conditions, operation), operation);
        ProbeSide noRows = new ProbeSide(spec, build, false, Selectivities::assumed, operation);
        index(noRows.firstPass(conditions));
    }

    /** The table that a pass looks its rows up in. It is built when it is first wanted, and any thread may then probe it. */
    synchronized PassIndex index(ProbePass pass) {
        return indexes.computeIfAbsent(
                List.of(pass.identityOf(build.side), pass.spec().batchTypes(build.side)), _ -> newIndex(pass));
    }

    /** A hash table comes first, and shows how many rows share their keys. */
    private PassIndex newIndex(ProbePass pass) {
        boolean oneRowPerKey = spec.asOf() != null || pass.conditions().needOneRowPerKey(spec.kind, build.side);
        HashIndex hashed = make(owner -> fill(pass, keysOf(pass, owner), oneRowPerKey, owner));
        long keys = hashed.distinctKeys();
        if (indexes.isEmpty()) {
            distinctKeys = keys;
            hasUniqueKeys = keys == hashed.rows();
        }
        InequalityMatch match = InequalityPlanner.matchOf(pass.spec(), pass.conditions(), build.side);
        if (match.goal() != InequalityMatch.Goal.NEAREST
                && (hashed.rows() - keys <= FEW_DUPLICATES || !pays(pass, match, keys))) {
            return PassIndex.of(hashed);
        }
        partOwners.removeLast().close();
        return PassIndex.of(this.<InequalityIndex>make(owner -> {
            SideRows rows = match.rows(build.side, pass.takingPart(build.side, owner), spec.rows(build.side));
            InequalityIndex index = new InequalityIndex(match, rows, keys, Integer.MAX_VALUE, owner);
            if (skipsBuildRows()) {
                index.prepareToSkip();
            }
            return index;
        }));
    }

    private TupleSource keysOf(ProbePass pass, Operation owner) {
        CarriedColumns carried = output.plan().carried();
        return carried != null
                ? pass.conditions().normalizedKey().source(build.side, pass.spec(), carried::attachTo)
                : pass.keys(build.side, owner);
    }

    /** Whether an index of inequalities fits, and saves enough. The probe rows are taken to have keys like those of the build rows. */
    private boolean pays(ProbePass pass, InequalityMatch match, long keys) {
        if (match.inequalities().isEmpty() || spec.tuning.table != TableScheme.AUTO) {
            return false;
        }
        long bytes = InequalityIndex.bytesPerRow(match) * spec.rows(build.side)
                + InequalityIndex.bytesPerKey(match) * (keys + Segments.BATCH);
        if (bytes > operation.memory.available() && !operation.workspace.overflowsToFiles()) {
            return false;
        }
        if (match.inequalities().getFirst().comparison() == Comparison.NOT_EQUAL && !match.keepsOnlyExtremes()) {
            return false;
        }
        try (Operation step = Operation.beginLasting(workspace)) {
            TupleSource rows = pass.keys(build.side, step);
            return InequalityPlanner.beatsBuiltHashTable(new KeyStatistics(rows, rows, step), match);
        }
    }

    /** Whether probes skip the build rows that are settled. An index prepares for that, so that probing allocates nothing here. */
    private boolean skipsBuildRows() {
        return build.flags.rows() > 0 && OutputShape.of(spec.kind) != OutputShape.PAIRS;
    }

    /**
     * The numbers of a string key, or null if they are not worth their time and memory.
     *
     * @param probeRows the rows that would have gained from them so far
     */
    synchronized @Nullable KeyNumbers numbers(int place, long probeRows) {
        ColumnData key = columns.view().data().get(place);
        boolean pays = probeRows >= key.size()
                && TableChoice.isPlentiful(operation.memory.available() - 4 * key.usedBytes(), key.size());
        return pays
                ? keyNumbers.computeIfAbsent(place, _ -> make(owner -> new KeyNumbers(key, owner)))
                : keyNumbers.get(place);
    }

    /** Makes a part that lasts as long as this table, in memory of its own, since a probe's thread may be the first to want it. */
    private <T> T make(Function<Operation, T> part) {
        Operation owner = Operation.beginLasting(workspace);
        try {
            T made = part.apply(owner);
            partOwners.add(owner);
            return made;
        } catch (RuntimeException | Error e) {
            owner.close();
            throw e;
        }
    }

    /** How a join that {@link #joinWith} gave is matched. The key suits any probe rows of its types. */
    ConditionPlan conditionsOf(JoinSpec joined) {
        boolean needsWords =
                !keyWords.isEmpty() && !NormalizedKey.ofTypes(joined.keys()).isExact();
        List<Integer> words = new ArrayList<>(needsWords ? keyWords : List.of());
        for (int key = 0; key < words.size(); key++) {
            words.set(key, joined.keys().get(key).columns().fitInLong() ? 1 : words.get(key));
        }
        return ConditionPlan.ofTypes(joined, words);
    }

    private HashIndex fill(ProbePass pass, TupleSource keys, boolean oneRowPerKey, Operation owner) {
        KeyStatistics statistics = new KeyStatistics(keys, keys, owner);
        TableScheme wanted = pass.nullStep() == null ? spec.tuning.table : TableScheme.LINEAR;
        TableFormat format = keys.keyWidth() > Long.BYTES
                ? new InlineFormat(keys.keyWidth())
                : new TableChoice(wanted, keys, spec.rows(build.side), statistics).packed(0, owner.memory.available());
        HashIndex index = HashIndex.of(
                keys,
                format,
                oneRowPerKey,
                output.plan().payloadBits(),
                statistics.distinct(),
                HashIndex.Duplicates.APART_IF_FEW,
                owner);
        if (skipsBuildRows()) {
            index.prepareToSkip();
        }
        return index;
    }

    /**
     * Returns a join of the build rows with probe rows. If a null-safe key can match nulls, both its columns get a bitmap, so that
     * all batches normalize their keys alike. A string key whose probe column holds ints is joined by its {@link #numbers}.
     */
    JoinSpec joinWith(List<ColumnData> probe, JoinSpec shape, JoinSide buildSide, Operation memory) {
        List<ColumnData> own = new ArrayList<>(columns.view().data());
        List<ColumnData> other = new ArrayList<>(probe);
        for (KeyCondition key : shape.keys()) {
            int i = shape.placeOf(key);
            if (key.nullSafe() && (NullPass.appliesTo(shape.kind) || columns.hasNulls(i))) {
                own.set(i, columns.viewWithValidity(i));
                if (other.get(i).validity() == null) {
                    MemorySegment ones = memory.memory
                            .allocate(Math.ceilDiv(other.get(i).size(), Byte.SIZE))
                            .fill((byte) -1);
                    other.set(i, other.get(i).withValidity(ones, 0));
                }
            }
            KeyNumbers numbers = other.get(i).type() == ColumnType.BINARY ? null : keyNumbers.get(i);
            if (numbers != null) {
                own.set(i, ColumnData.of(ColumnType.INT, numbers.ofRows).withNullsOf(own.get(i)));
            }
        }
        return shape.withBatch(buildSide, own)
                .withBatch(buildSide.other(), other)
                .withEqualitiesAsKeys();
    }

    @Override
    public List<BatchData> rows() {
        return List.of(columns.view());
    }

    @Override
    public long distinctKeys() {
        return distinctKeys;
    }

    @Override
    public boolean hasUniqueKeys() {
        return hasUniqueKeys;
    }

    @Override
    public synchronized long bytes() {
        return partOwners.stream()
                .mapToLong(owner -> owner.memory.meter().bytes())
                .sum();
    }

    @Override
    public TableProbe newProbe(JoinSpec shape) {
        return new BatchProbe(this, shape);
    }

    @Override
    public synchronized void close() {
        partOwners.forEach(Operation::close);
        operation.close();
    }
}
