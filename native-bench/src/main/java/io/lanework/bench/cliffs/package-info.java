/** The search for inputs on which an operation is out of proportion slow. */
@NullMarked
package io.lanework.bench.cliffs;

import org.jspecify.annotations.NullMarked;
