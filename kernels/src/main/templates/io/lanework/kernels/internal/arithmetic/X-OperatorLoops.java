// #variants Op=Add,Subtract,Multiply,Divide,Remainder
package io.lanework.kernels.internal.arithmetic;

/** The {@link OperatorLoops} of $Op$. */
final class $Op$Loops implements OperatorLoops {
    static {
        $define(Add, x, y, x + y);
        $define(Subtract, x, y, x - y);
        $define(Multiply, x, y, x * y);
        $define(Divide, x, y, x / y);
        $define(Remainder, x, y, x % y);

        $define(AddExactly, x, y, Math.addExact(x, y));
        $define(SubtractExactly, x, y, Math.subtractExact(x, y));
        $define(MultiplyExactly, x, y, Math.multiplyExact(x, y));
        $define(DivideExactly, x, y, Math.divideExact(x, y));
        $define(RemainderExactly, x, y, x % y);

        $define(AddWide, x, y, z, at, WideIntegers.add(x, y, z, at));
        $define(SubtractWide, x, y, z, at, WideIntegers.subtract(x, y, z, at));
        $define(MultiplyWide, x, y, z, at, WideIntegers.multiply(x, y, z, at));
        $define(DivideWide, x, y, z, at, WideIntegers.divide(x, y, z, at));
        $define(RemainderWide, x, y, z, at, WideIntegers.remainder(x, y, z, at));
    }

    @Override
    public void onDoubles(long[] a, long[] b, long[] out, int count) {
        for (int i = 0; i < count; i++) {
            double x = Double.longBitsToDouble(a[i]);
            double y = Double.longBitsToDouble(b[i]);
            out[i] = Double.doubleToRawLongBits($$Op$(x, y));
        }
    }

    // #if Op=Add,Subtract
    @Override
    public boolean tryOnLongs(long[] a, long[] b, long[] out, int count) {
        long wrongSigns = 0;
        for (int i = 0; i < count; i++) {
            long x = a[i];
            long y = b[i];
            long result = $$Op$(x, y);
            out[i] = result;
            // #if Op=Add
            wrongSigns |= (x ^ result) & (y ^ result);
            // #else
            wrongSigns |= (x ^ result) & (x ^ y);
            // #end
        }
        return wrongSigns >= 0;
    }
    // #end
    // #if Op=Multiply
    /** A product has at most the bits of its two factors. The highest set bit of {@code x ^ 2x} is the sign of x. */
    @Override
    public boolean tryOnLongs(long[] a, long[] b, long[] out, int count) {
        long bitsOfA = 0;
        long bitsOfB = 0;
        for (int i = 0; i < count; i++) {
            long x = a[i];
            long y = b[i];
            out[i] = x * y;
            bitsOfA |= x ^ (x << 1);
            bitsOfB |= y ^ (y << 1);
        }
        return Long.numberOfLeadingZeros(bitsOfA) + Long.numberOfLeadingZeros(bitsOfB) >= Long.SIZE;
    }
    // #end
    // #if Op=Divide,Remainder
    /** Only doubles divide on vectors. Below 2<sup>53</sup>, their rounding never carries a quotient to the next integer. */
    @Override
    public boolean tryOnLongs(long[] a, long[] b, long[] out, int count) {
        long faults = 0;
        for (int i = 0; i < count; i++) {
            faults |= (a[i] + (1L << 52)) | ((b[i] - 1) & ~b[i] & Long.MIN_VALUE); // too large, or a divisor of 0
        }
        if (faults >>> 53 != 0) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            long quotient = (long) ((double) a[i] / (double) b[i]);
            // #if Op=Divide
            out[i] = quotient;
            // #else
            out[i] = a[i] - quotient * b[i];
            // #end
        }
        return true;
    }
    // #end

    @Override
    public int onLongs(long[] a, long[] b, Lanes out, int count) {
        for (int i = 0; i < count; i++) {
            try {
                out.values[i] = out.isPresent(i) ? $$Op$Exactly(a[i], b[i]) : 0;
            } catch (ArithmeticException e) {
                return i;
            }
        }
        return count;
    }

    @Override
    public int onInt128s(long[] a, long[] b, Lanes out, int count) {
        for (int i = 0; i < count; i++) {
            if (!$$Op$Wide(a, b, out.values, 2 * i) && out.isPresent(i)) {
                return i;
            }
        }
        return count;
    }
}
