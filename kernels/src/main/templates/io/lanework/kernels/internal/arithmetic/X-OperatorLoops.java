// #variants Op=Add,Subtract,Multiply,Divide,DivideRounded,Remainder
package io.lanework.kernels.internal.arithmetic;

/** The {@link OperatorLoops} of $Op$. */
final class $Op$Loops implements OperatorLoops {
    static {
        $define(Add, x, y, x + y);
        $define(Subtract, x, y, x - y);
        $define(Multiply, x, y, x * y);
        $define(Divide, x, y, x / y);
        $define(DivideRounded, x, y, x / y);
        $define(Remainder, x, y, x % y);

        $define(AddExactly, x, y, Math.addExact(x, y));
        $define(SubtractExactly, x, y, Math.subtractExact(x, y));
        $define(MultiplyExactly, x, y, Math.multiplyExact(x, y));
        $define(DivideExactly, x, y, Math.divideExact(x, y));
        $define(DivideRoundedExactly, x, y, WideIntegers.rounded(Math.divideExact(x, y), x, y));
        $define(RemainderExactly, x, y, x % y);

        $define(AddWide, x, y, z, at, WideIntegers.add(x, y, z, at));
        $define(SubtractWide, x, y, z, at, WideIntegers.subtract(x, y, z, at));
        $define(MultiplyWide, x, y, z, at, WideIntegers.multiply(x, y, z, at));
        $define(DivideWide, x, y, z, at, WideIntegers.divide(x, y, z, at));
        $define(DivideRoundedWide, x, y, z, at, WideIntegers.divideRounded(x, y, z, at));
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

    // #for type=int,long
    // #if Op=Add,Subtract
    @Override
    public boolean tryOn$Type$s($type$[] a, $type$[] b, $type$[] out, int count) {
        $type$ wrongSigns = 0;
        for (int i = 0; i < count; i++) {
            $type$ x = a[i];
            $type$ y = b[i];
            $type$ result = $$Op$(x, y);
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
    // #if type=int
    @Override
    public boolean tryOnInts(int[] a, int[] b, int[] out, int count) {
        long beyondInts = 0;
        for (int i = 0; i < count; i++) {
            int x = a[i];
            int y = b[i];
            out[i] = x * y;
            beyondInts |= (long) x * y - Integer.MIN_VALUE;
        }
        return beyondInts >>> Integer.SIZE == 0;
    }
    // #else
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
        return OperatorLoops.productFits(bitsOfA, bitsOfB);
    }
    // #end
    // #end
    // #if Op=Divide,DivideRounded,Remainder
    /** Only doubles divide on vectors. Below 2<sup>53</sup>, their rounding never carries a quotient to the next integer. */
    @Override
    public boolean tryOn$Type$s($type$[] a, $type$[] b, $type$[] out, int count) {
        $type$ zeros = 0;
        $type$ bitsOfA = 0;
        for (int i = 0; i < count; i++) {
            zeros |= (b[i] - 1) & ~b[i];
            bitsOfA |= a[i] ^ (a[i] << 1);
        }
        // Nor may a dividend fill its type, since the least value divided by -1 overflows.
        if (zeros < 0 || bitsOfA >>> Math.min(53, $Box$.SIZE - 1) != 0) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            $type$ quotient = ($type$) ((double) a[i] / (double) b[i]);
            // #if Op=Divide
            out[i] = quotient;
            // #end
            // #if Op=DivideRounded
            out[i] = ($type$) WideIntegers.rounded(quotient, a[i], b[i]);
            // #end
            // #if Op=Remainder
            out[i] = a[i] - quotient * b[i];
            // #end
        }
        return true;
    }
    // #end

    // #end
    @Override
    public int onLongs(long[] a, long[] b, Lanes out, int count) {
        long[] results = out.longs();
        for (int i = 0; i < count; i++) {
            try {
                results[i] = out.isPresent(i) ? $$Op$Exactly(a[i], b[i]) : 0;
            } catch (ArithmeticException e) {
                return i;
            }
        }
        return count;
    }

    @Override
    public int onInt128s(long[] a, long[] b, Lanes out, int count) {
        long[] results = out.longs();
        for (int i = 0; i < count; i++) {
            if (!$$Op$Wide(a, b, results, 2 * i) && out.isPresent(i)) {
                return i;
            }
        }
        return count;
    }
}
