#include "compiler/rewrite.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace belay {
namespace {

struct Result {
  std::string text;
  bool cube;
  bool vector;
};

Result rewrite(const std::string& source, const RewriteOptions& options = {}) {
  const Tokens tokens(source);
  const Tokens* const files[] = {&tokens};
  Rewriter rewriter(files, options);
  const std::string text = rewriter.rewrite(tokens).value_or(source);
  return {text, rewriter.needs_cube(), rewriter.needs_vector()};
}

std::vector<std::string> words_of(const std::string& text) {
  const Tokens tokens(text);
  std::vector<std::string> words;
  for (size_t at = 0; at < tokens.end(); ++at) words.emplace_back(tokens.text(at));
  return words;
}

// Apart from white space and comments.
::testing::AssertionResult holds(const std::string& text, const std::string& part) {
  const std::vector<std::string> words = words_of(text);
  if (!std::ranges::search(words, words_of(part)).empty()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "no '" << part << "' in:\n" << text;
}

TEST(Rewrite, FindsTheWholeKernelExpressionOfALaunch) {
  for (const std::string callee : {"k", "a::b::k", "::k", "k<int>", "k<A<B<1>>, (2 > 1)>", "A<1>::k<2>",
                                   "(*table[i])", "table[i]", "holder.kernel", "PICK(half)", "k_##T"}) {
    for (const std::string before :
         {"", "x; ", "if (a < b) ", "else ", "return ", "#define RUN ", "#define RUN(T) "}) {
      EXPECT_EQ(rewrite(before + callee + "<<<n, 0, s>>>(x, y);").text,
                before + "(::belay::PendingLaunch::simd(n, 0, s), " + callee + "  (x, y));");
    }
  }
}

TEST(Rewrite, KeepsOperatorsOfTheConfiguration) {
  EXPECT_TRUE(holds(rewrite("k<<<n >> 1, size<T<int>>(), cast<S<T<U>>>(s)>>>();").text,
                    "simd(n >> 1, size<T<int>>(), cast<S<T<U>>>(s)), k()"));
  EXPECT_TRUE(holds(rewrite("k<<<dim3(1, 2), 32>>>();", {.simt = true}).text, "simt(dim3(1, 2), 32), k()"));
}

TEST(Rewrite, LeavesLookalikesAlone) {
  for (const std::string source :
       {"// k<<<1>>>();", "/* __global__ void k() {} */", "// \\\nk<<<1>>>();", "f(\"k<<<1>>>()\");",
        "R\"x(\")\" k<<<1>>>();)x\"", "int n = 1'000; /* ' k<<<1>>>(); */",
        "friend S& operator<<<T>(S&, A<B<C>>>(x));", "x = table[aicore];", "x = [host] { return 1; };",
        "__ubuf__ float* rows[2];", "void f(__ubuf__ int a[], int b);", "typedef __ubuf__ int Row[8];",
        "using T = __ubuf__ const A::B;", "Ptr<__ubuf__ unsigned int, 4> p;", "__ubuf__ int a[2], *b;",
        "p = (__ubuf__ int*)q[0];", "__global__ void declared(int x);", "k<<<1>>>;"}) {
    EXPECT_EQ(rewrite(source).text, source);
  }
}

TEST(Rewrite, TurnsOffsetsIntoAddressesInUb) {
  const auto body = [](const std::string& code) { return rewrite("void f() { " + code + "; }").text; };
  EXPECT_TRUE(holds(body("p = (__ubuf__ float*)0 + 1"), "*)(get_imm((uint64_t)0)) + 1"));
  EXPECT_TRUE(holds(body("reinterpret_cast<__ubuf__ T *>((uintptr_t)at * 4)"),
                    ">(get_imm((uint64_t)((uintptr_t)at * 4)))"));
  for (const char* pointer :
       {"(__ubuf__ T*)(p + 1)", "(__ubuf__ T*)((uintptr_t)x.GetPhyAddr())", "(__ubuf__ T*)p"})
    EXPECT_FALSE(holds(body(pointer), "get_imm")) << pointer;
}

TEST(Rewrite, RemovesExecutionSpaces) {
  EXPECT_EQ(
      words_of(rewrite("inline [host, aicore] int f(); [aicore] ~A();\n#define DEVICE [aicore]\n").text),
      words_of("inline int f(); ~A();\n#define DEVICE\n"));
}

TEST(Rewrite, GivesASequencesPackTheSequencesType) {
  const std::string use = "template <class T, size_t N, size_t... Ns> struct Make<Seq<T, Ns...>, N> {};";
  EXPECT_TRUE(holds(rewrite("template <class V, V... Vs> struct Seq {};" + use).text, "size_t N, T... Ns>"));
  EXPECT_TRUE(holds(rewrite("template <class V, size_t... Vs> struct Seq {};" + use).text, use));
}

TEST(Rewrite, CapturesEveryNamedParameter) {
  const auto result = rewrite(
      "__global__ void k(GM_ADDR a, __gm__ Pair<int, T>* __restrict__ b, unsigned int, const ns::Tiling, "
      "GM_ADDR,"
      " [[maybe_unused]] long long c, int d[2], bool e = 1 < 2) {}");
  EXPECT_TRUE(holds(result.text, "[=, a = a, b = b, c = c, d = d, e = e]()"));
}

TEST(Rewrite, LearnsWhichCoresAKernelNeeds) {
  struct Case {
    const char* source;
    const char* layout;
  };
  for (const auto [source, layout] : std::initializer_list<Case>{
           {"__global__ __aicore__ void k() {}", "0, 1"},
           {"__cube__ __global__ void k() {}", "1, 0"},
           {"__global__ __mix__(1, 1) void k() {}", "1, 1"},
           {"__global__ __mix__(1, RATIO) void k() {}", "1, RATIO"},
           {"__global__ __cube__ void k(); __global__ void k() {}", "1, 0"},
           {"#define KERNEL __global__ __cube__\nKERNEL void k() {}", "1, 0"},
           {"__global__ void k() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); }", "1, 1"},
           {"void f() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY); } __global__ void k() {}", "1, 0"},
           {"__global__ void k() { Mmad(); }", "1, 0"},
           {"__global__ void k() { Mmad(); TQue<VECIN> q; }", "1, 2"},
           {"__global__ void k() { REGIST_MATMUL_OBJ(); }", "1, 2"},
           {"#define ASCENDC_CUBE_ONLY\n__global__ void k() { REGIST_MATMUL_OBJ(); }", "1, 0"},
           {"__global__ __vector__ void k() { Mmad(); }", "0, 1"}}) {
    const Result result = rewrite(source);
    EXPECT_TRUE(holds(result.text, std::string("BELAY_KERNEL_BEGIN(") + layout + ")"));
    EXPECT_EQ(result.cube, layout[0] != '0') << source;
    EXPECT_EQ(result.vector, layout[3] != '0') << source;
  }
}

TEST(Rewrite, ClosesABodyOnceWhateverItsConditionals) {
  for (const std::string source :
       {"#if A\n__global__ void k(int a) {\n#else\n__global__ void k() {\n#endif\n} int after;",
        "__global__ void k() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} } int after;",
        "__global__ void k() {\n#if 0\n}}} don't\n#endif\n} int after;"}) {
    const std::string text = rewrite(source).text;
    EXPECT_TRUE(holds(text, "BELAY_KERNEL_END } int after;"));
    EXPECT_EQ(std::ranges::count(words_of(text), "BELAY_KERNEL_END"), 1);
  }
}

TEST(Rewrite, ListsKernelsWithTheirScopesAndTypes) {
  const auto kernels = Rewriter({}, {}).kernels_in(
      Tokens("namespace a::b { struct S {}; extern \"C\" { __global__ void k(uint8_t* x, const S s) {} } }"
             "template <class T> __global__ void t(T) {} __global__ void none(void) {}"));
  ASSERT_EQ(kernels.size(), 3u);
  EXPECT_EQ(kernels[0].scope + kernels[0].name, "a::b::k");
  EXPECT_EQ(kernels[0].parameter_types, (std::vector<std::string>{"uint8_t*", "const S"}));
  EXPECT_TRUE(kernels[1].is_template);
  EXPECT_EQ(kernels[2].scope + kernels[2].name, "none");
  EXPECT_TRUE(kernels[2].parameter_types.empty());
}

const std::string kProgram =
    "template < class T > __global__ __mix__ ( 1 , 2 ) void k ( T * x , int n ) { "
    "static __ubuf__ T a [ 8 ] , b [ 2 ] [ 4 ] ; extern __ubuf__ T c [ ] ; here ; } "
    "[ aicore ] int f ( ) { k < A < int > > <<< n , 0 , s >>> ( x , g ( 1 , 2 ) ) ; there ; }";

size_t line_of(const std::string& text, const std::string& word) {
  return std::ranges::count(text.substr(0, text.find(word)), '\n');
}

TEST(Rewrite, LayoutChangesNeitherTheResultNorAnyLine) {
  const char* const blanks[] = {" ", "\n", "\r\n", "\t", " \\\n", "/* >>> } \n */", " // {\xD6\xD0 <<<\r\n"};
  const std::vector<std::string> expected = words_of(rewrite(kProgram).text);
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string source = round % 2 == 0 ? "" : "\xEF\xBB\xBF";
    for (const char c : kProgram)
      source += c == ' ' ? blanks[random() % std::size(blanks)] : std::string(1, c);
    const std::string text = rewrite(source).text;
    ASSERT_EQ(words_of(text), expected) << source;
    for (const char* word : {"here", "there"})
      ASSERT_EQ(line_of(text, word), line_of(source, word)) << source;
  }
}

TEST(Rewrite, AnAddressRegisterGetsTheIndicesOfTheHardwareLoopsAroundIt) {
  const std::pair<std::string, std::string> cases[] = {
      {"for (int i = 0; i < n; ++i) { for (j = 0; j < f(m); j++) {", "j, i"},
      {"for (int i = 0; i < n; i += 1) for (int j = 0; j < m; ++j)", "j, i"},
      {"for (int i = 0; i < n; ++i) { for (int j = 0; j < m; ++j) { f(); }", "i"},
      {"for (int i = 0; i < n; ++i) { for (int i = 0; i < m; ++i) {", "i"},
      {"for (int i = 0; i < n; ++i) { while (more) {", ""},
      {"for (int i = 1; i < n; ++i) {", ""},
      {"for (int i = 0; i < n; i += 2) {", ""}};
  for (const auto& [loops, indices] : cases) {
    const std::string ends(std::ranges::count(loops, '{') - std::ranges::count(loops, '}'), '}');
    EXPECT_TRUE(holds(rewrite(loops + " a = asc_update_addr_reg_b8(64); " + ends).text,
                      "asc_update_addr_reg_b8(::belay::reg::loop_indices(" + indices + "), 64)"));
  }
}

TEST(Rewrite, AnyTextKeepsItsNumberOfLines) {
  std::vector<std::string> pieces = words_of(kProgram);
  for (const char* piece :
       {"\n", "\n#if 0\n", "\n#else\n", "\n#endif\n", "\n#define M ", "\\\n", "\"", "'", "R\"(", "/*", "*/",
        "##", "::", "...", ">>>(", "namespace", "KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIC_ONLY)", "\xFF"}) {
    pieces.emplace_back(piece);
  }
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    std::string source = kProgram;
    for (int change = random() % 8; change >= 0; --change) {
      source.replace(random() % (source.size() + 1), random() % 20, pieces[random() % pieces.size()]);
    }
    const RewriteOptions options{.legacy = round % 2 == 0, .tiling_key = 1};
    ASSERT_EQ(std::ranges::count(rewrite(source, options).text, '\n'), std::ranges::count(source, '\n'))
        << source;
  }
}

}  // namespace
}  // namespace belay
