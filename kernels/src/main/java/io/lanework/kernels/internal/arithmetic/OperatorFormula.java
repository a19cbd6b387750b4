package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import org.jspecify.annotations.Nullable;

/**
 * One worker's use of an operator. Most rows take a quick loop, which ignores nulls and writes over an operand. If that
 * cannot rule out a fault, the rows are read again and computed one by one.
 */
final class OperatorFormula implements Formula {
    private final Operator operator;
    private final ColumnType type;
    private final OperandReader left;
    private final OperandReader right;
    private final int rows;

    /** Whether the operands are held as longs, and their product as {@code INT128}. */
    private final boolean widens;

    private @Nullable Lanes spare;

    OperatorFormula(Operator operator, Operand left, Operand right, ColumnType type, int rows, Operation operation) {
        this.operator = operator;
        this.type = type;
        this.rows = rows;
        widens = type == ColumnType.INT128 && left.type() != type && right.type() != type;
        this.left = new OperandReader(left, widens ? ColumnType.LONG : type, rows, operation);
        this.right = new OperandReader(right, widens ? ColumnType.LONG : type, rows, operation);
    }

    @Override
    public Lanes evaluate(int firstRow, int count) {
        Lanes quick = type == ColumnType.INT128 ? null : tryQuickly(firstRow, count);
        return quick != null ? quick : oneByOne(firstRow, count);
    }

    private @Nullable Lanes tryQuickly(int firstRow, int count) {
        Lanes a = type == ColumnType.INT ? left.readAsStored(firstRow, count) : left.read(firstRow, count);
        Lanes b = type == ColumnType.INT ? right.readAsStored(firstRow, count) : right.read(firstRow, count);
        Lanes out = left.operand.isConstant() ? b : a;
        out.presentInBoth(a, b);
        if (Conversions.isFloat(type)) {
            // A double has so many more digits than a float that rounding twice gives the float's own result.
            operator.loops.onDoubles(a.longs(), b.longs(), out.longs(), count);
        } else if (type == ColumnType.INT) {
            return operator.loops.tryOnInts(a.ints(), b.ints(), out.ints(), count) ? out : null;
        } else if (!operator.loops.tryOnLongs(a.longs(), b.longs(), out.longs(), count)
                || Conversions.checkRange(out, count, type) < count) {
            return null;
        }
        return out.narrow(type, count);
    }

    private Lanes oneByOne(int firstRow, int count) {
        Lanes a = left.read(firstRow, count);
        Lanes b = right.read(firstRow, count);
        spare = spare == null ? new Lanes(rows, Lanes.longsPerValue(type)) : spare;
        spare.presentInBoth(a, b);
        int done = count;
        if (widens) {
            WideIntegers.multiplyLongs(a.longs(), b.longs(), spare.longs(), count);
        } else if (type == ColumnType.INT128) {
            done = operator.loops.onInt128s(a.longs(), b.longs(), spare, count);
        } else {
            done = Conversions.checkRange(spare, operator.loops.onLongs(a.longs(), b.longs(), spare, count), type);
        }
        if (done < count) {
            throw noResult(firstRow + done);
        }
        return spare.narrow(type, count);
    }

    private ArithmeticException noResult(int row) {
        String second = right.operand.show(row);
        String fault = second.equals("0")
                ? "is a division by zero; make such a divisor null with ifElse"
                : "does not fit in " + type + "; cast an operand to a wider type first";
        return new ArithmeticException(
                "row " + row + ": " + left.operand.show(row) + " " + operator.symbol + " " + second + " " + fault);
    }
}
