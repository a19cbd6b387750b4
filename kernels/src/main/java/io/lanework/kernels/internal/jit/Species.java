package io.lanework.kernels.internal.jit;

import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The vector shapes in use, as the constants that C2 needs. Only vector kernels may touch this class. */
public final class Species {
    public static final int BITS = Platform.current().bits();
    public static final VectorSpecies<Integer> INTS = VectorSpecies.of(int.class, VectorShape.forBitSize(BITS));
    public static final VectorSpecies<Long> LONGS = INTS.withLanes(long.class);
    public static final VectorSpecies<Float> FLOATS = INTS.withLanes(float.class);
    public static final VectorSpecies<Double> DOUBLES = INTS.withLanes(double.class);

    /** Ints with as many lanes as {@link #LONGS}. */
    public static final VectorSpecies<Integer> HALF_INTS = INTS.withShape(VectorShape.forBitSize(BITS / 2));

    private Species() {}
}
