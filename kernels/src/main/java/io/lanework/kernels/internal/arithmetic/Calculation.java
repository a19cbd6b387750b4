package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NarrowValues;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Outputs;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of {@code Arithmetic}: its operands, and the workers that fill its result. */
public final class Calculation {
    /**
     * The rows of a step where the columns are too large for the cache. The JVM's routine for copies of 4 KiB or more is
     * the quicker one within the cache, but makes a pass over such columns a third slower.
     */
    private static final int STREAMED_ROWS = 384;

    final List<Operand> operands;
    final int rows;
    final Operation operation;
    final Outputs outputs;
    private final @Nullable ColumnData condition;

    /** @param condition that of an {@code ifElse}, and otherwise null */
    public Calculation(
            List<Operand> operands, @Nullable ColumnData condition, SegmentAllocator allocator, Operation operation) {
        this.operands = operands;
        this.condition = condition;
        this.operation = operation;
        List<ColumnData> columns = new ArrayList<>(operands.size() + 1);
        if (condition != null) {
            columns.add(condition);
        }
        for (Operand operand : operands) {
            if (!operand.isConstant()) {
                columns.add(operand.column());
            }
        }
        if (columns.isEmpty()) {
            throw new IllegalArgumentException(
                    "all operands are constants; pass a column, which gives the number of rows");
        }
        rows = columns.getFirst().size();
        for (ColumnData column : columns) {
            if (column.size() != rows) {
                throw new IllegalArgumentException(
                        "the columns have " + rows + " and " + column.size() + " rows; slice them to one size");
            }
        }
        outputs = new Outputs(allocator, columns, operation.workspace);
    }

    /** Applies an operator to the two operands, in their common type or else in {@code INT128}. */
    public Column apply(Operator operator, boolean widens) {
        Operand left = operands.getFirst();
        Operand right = operands.getLast();
        boolean needsIntegers = widens || operator == Operator.DIVIDE_ROUNDED;
        for (Operand operand : operands) {
            if (!Operand.isNumber(operand.type()) || (needsIntegers && Conversions.isFloat(operand.type()))) {
                throw new IllegalArgumentException("an operand has type " + operand.type() + ", but must hold "
                        + (needsIntegers ? "integers" : "numbers")
                        + (operand.type() == ColumnType.BINARY ? "" : "; cast it first"));
            }
        }
        ColumnType type = widens ? ColumnType.INT128 : Operand.commonType(operands);
        return collect(type, left.mayBeNull() || right.mayBeNull(), values -> {
            Formula formula = new OperatorFormula(operator, left, right, type, rows, operation);
            return values.isNative() && DirectFormula.suits(operator, left, right, type, rows)
                    ? new DirectFormula(operator, left, right, type, formula, operation)
                    : formula;
        });
    }

    /** Converts the one operand. */
    public Column cast(ColumnType type) {
        Operand operand = operands.getFirst();
        if (type == operand.type()) {
            return choose();
        }
        if (type == ColumnType.BINARY || operand.type() == ColumnType.BINARY) {
            throw new IllegalArgumentException(
                    "there is no cast from " + operand.type() + " to " + type + "; only numbers and booleans convert");
        }
        return collect(type, operand.mayBeNull(), _ -> {
            OperandReader reader = new OperandReader(operand, type, rows, operation);
            return (first, count) -> reader.read(first, count).narrow(type, count);
        });
    }

    /** Gives each row the value of one operand: by the condition if there is one, and otherwise the first not null. */
    public Column choose() {
        ColumnType type = Operand.commonType(operands);
        boolean mayBeNull = condition == null
                ? operands.stream().allMatch(Operand::mayBeNull)
                : operands.stream().anyMatch(Operand::mayBeNull);
        if (type == ColumnType.BINARY) {
            return new StringChoice(this, mayBeNull).run();
        }
        return collect(type, mayBeNull, _ -> {
            Choice choice = newChoice();
            List<OperandReader> readers = operands.stream()
                    .map(operand -> new OperandReader(operand, type, rows, operation))
                    .toList();
            Lanes out = new Lanes(rows, Lanes.longsPerValue(type));
            return (first, count) -> {
                choice.decide(first, count, out.present);
                choice.merge(readers, first, count, Lanes.longsPerValue(type), out.longs());
                return out.narrow(type, count);
            };
        });
    }

    Choice newChoice() {
        return new Choice(operands, condition);
    }

    /** @param newFormula is given the memory of the result */
    private Column collect(ColumnType type, boolean mayBeNull, Function<MemorySegment, Formula> newFormula) {
        MemorySegment values = outputs.allocate(ColumnData.bytesFor(type, rows));
        MemorySegment validity = mayBeNull ? allocateValidity() : null;
        int step = (long) rows * Long.BYTES > operation.caches().level3() / 8 ? STREAMED_ROWS : Lanes.ROWS;
        operation.workers.forEachChunk(rows, operation.workers.countFor(rows), (_, from, to) -> {
            Formula formula = newFormula.apply(values);
            long[] present = new long[Lanes.ROWS / Long.SIZE];
            NarrowValues narrow = type.byteSize() < Integer.BYTES ? new NarrowValues(Math.min(rows, Lanes.ROWS)) : null;
            for (long first = from; first < to; first += step) {
                operation.checkCancelled();
                int count = (int) Math.min(step, to - first);
                if (formula.tryWrite((int) first, count, values, present)) {
                    writeValidity(present, validity, first, count);
                    continue;
                }
                Lanes result = formula.evaluate((int) first, count);
                if (narrow == null) {
                    result.store(type, values, first, count);
                } else {
                    System.arraycopy(result.ints(), 0, narrow.ints, 0, count);
                    narrow.write(type, count, values, first);
                }
                writeValidity(result.present, validity, first, count);
            }
        });
        Column column = ColumnData.of(type, rows, values);
        return validity == null ? column : column.withValidity(validity, 0);
    }

    MemorySegment allocateValidity() {
        return outputs.allocate(Math.ceilDiv(rows, Long.SIZE) * (long) Long.BYTES);
    }

    static void writeValidity(long[] present, @Nullable MemorySegment validity, long firstRow, int count) {
        if (validity != null) {
            Segments.copy(present, 0, validity, Segments.LONG, firstRow / Byte.SIZE, Math.ceilDiv(count, Long.SIZE));
        }
    }
}
