// Asks the compiler what an unknown type is made of. NVRTC has no standard library.
namespace alinea_probe {

using size = unsigned long long;

template <class T> T& value();
template <class...> using valid = void;
template <bool, class T = void> struct only_if {};
template <class T> struct only_if<true, T> { using type = T; };
template <class T> struct bare { using type = T; };
template <class T> struct bare<T&> : bare<T> {};
template <class T> struct bare<const T> : bare<T> {};
template <class T> struct bare<volatile T> : bare<T> {};
template <class T> struct bare<const volatile T> : bare<T> {};
template <class T> using plain = typename bare<T>::type;

// A number's code is its size, plus 16 if it is signed or 32 if it is a float. Others have 0.
template <class T, class = void> constexpr size code = 0;
template <class T> constexpr size code<T*> = 8;
template <class T>
constexpr size code<T, typename only_if<__is_enum(T)>::type> = code<__underlying_type(T)>;
template <> constexpr size code<unsigned char> = 1;
template <> constexpr size code<unsigned short> = 2;
template <> constexpr size code<unsigned int> = 4;
template <> constexpr size code<unsigned long> = sizeof(long);
template <> constexpr size code<unsigned long long> = 8;
template <> constexpr size code<char> = 16 + 1;
template <> constexpr size code<signed char> = 16 + 1;
template <> constexpr size code<short> = 16 + 2;
template <> constexpr size code<int> = 16 + 4;
template <> constexpr size code<long> = 16 + sizeof(long);
template <> constexpr size code<long long> = 16 + 8;
template <> constexpr size code<::__half> = 32 + 2;
template <> constexpr size code<float> = 32 + 4;
template <> constexpr size code<double> = 32 + 8;
template <class T> constexpr size code<T, valid<typename T::alinea_is_half>> = 32 + 2;

// Braces may be left out, so a flat list initializes an aggregate's innermost members in order.
// Initializers that convert to few types thus show which types lie inside.
template <size Code> struct number {
    template <class U, class = typename only_if<code<U> == Code>::type> operator U() const;
};
template <size Size> struct record {
    template <class U, class = typename only_if<__is_class(U) && code<U> == 0 && sizeof(U) == Size>::type>
    operator U() const;
};
template <class Void, class T, class... A> constexpr bool takes = false;
template <class T, class... A>
constexpr bool takes<valid<decltype(T{value<A>()...})>, T, A...> = __is_aggregate(T);

template <class T> using element = plain<decltype(value<T>()[0])>;
template <class T, class = void> constexpr bool is_indexed = false;
template <class T> constexpr bool is_indexed<T, valid<element<T>>> = code<T> == 0;
template <class T, class = void> constexpr bool has_x = false;
template <class T> constexpr bool has_x<T, valid<decltype(value<T>().x)>> = true;

template <class T, size... Codes> constexpr size first_taken() {
    return ((takes<void, T, number<Codes>> ? Codes : 0) | ...);
}

// The code of the first number in a type.
template <class T> constexpr size scalar() {
    if constexpr (code<T> != 0) return code<T>;
    else if constexpr (is_indexed<T>) return scalar<element<T>>();
    else if constexpr (has_x<T> && !__is_aggregate(T)) return scalar<plain<decltype(value<T>().x)>>();
    else return first_taken<T, 1, 2, 4, 8, 17, 18, 20, 24, 34, 36, 40>();
}

// How many numbers like the first a type starts with.
template <class T, class... A> constexpr size count() {
    constexpr size first = scalar<T>();
    if constexpr (first == 0) return 0;
    else if constexpr (code<T> != 0) return 1;
    else if constexpr (is_indexed<T> && !__is_class(T)) return sizeof(T) / sizeof(element<T>) * count<element<T>>();
    else if constexpr (!__is_aggregate(T) || sizeof...(A) == 100) return sizeof(T) / (first % 16);
    else if constexpr (takes<void, T, number<first>, A...>) return count<T, number<first>, A...>();
    else return sizeof...(A);
}

// The size of a matrix's first column, which is at most `Most`, or 0 if it has only numbers.
template <class T, size Most> constexpr size column() {
    if constexpr (Most == 0 || code<T> != 0) return 0;
    else if constexpr (is_indexed<T>) return code<element<T>> == 0 ? sizeof(element<T>) : 0;
    else if constexpr (takes<void, T, record<Most>>) return Most;
    else return column<T, (Most > 128 ? 128 : Most - 1)>();
}

// Leaves a number in the PTX, as a comment.
template <size Number> __device__ void report() {
    asm volatile("// alinea_probe %0" ::"n"(Number));
}

}
