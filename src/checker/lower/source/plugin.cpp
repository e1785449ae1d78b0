// Runs inside Clang, and sees each function just before its IR is made. Its arguments are a file
// for the facts that it learns, the checker's own folder, and "nvidia" or "strict" for nvcc's
// rules.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "marks.hpp"
#include "spellings.hpp"
#include "starts.hpp"

namespace lower::source {
namespace {

namespace json = llvm::json;

class Reader : public ASTConsumer, CommentHandler {
 public:
  Reader(CompilerInstance& compiler, std::vector<std::string> arguments)
      : compiler_(compiler),
        sources_(compiler.getSourceManager()),
        marks_(compiler.getASTContext()),
        arguments_(std::move(arguments)) {
    compiler.getPreprocessor().addCommentHandler(this);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* const declaration : group) read(declaration);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override { read(variable); }
  void HandleInlineFunctionDefinition(FunctionDecl* function) override { read(function); }

  // nvcc neither constructs nor destroys a __shared__ variable. Clang refuses one that needs
  // either. These two classes are made to be shared, and do nothing that counts until init() is
  // called.
  void HandleTagDeclDefinition(TagDecl* declaration) override {
    const auto* const type = dyn_cast<CXXRecordDecl>(declaration);
    if (type == nullptr || type->getIdentifier() == nullptr ||
        !llvm::is_contained({"barrier", "pipeline_shared_state"}, type->getName()) ||
        !StringRef(type->getQualifiedNameAsString()).starts_with("cuda::")) {
      return;
    }
    for (CXXConstructorDecl* const constructor : type->ctors()) {
      if (constructor->isDefaultConstructor()) constructor->setTrivial(true);
    }
    if (type->getDestructor() != nullptr) type->getDestructor()->setTrivial(true);
  }

  void HandleTranslationUnit(ASTContext& /*context*/) override {
    compiler_.getPreprocessor().removeCommentHandler(this);
    json::Array folders;
    for (const auto& entry : compiler_.getHeaderSearchOpts().UserEntries) {
      if (entry.Group >= frontend::System && entry.Group != frontend::After)
        folders.push_back(bytes_of(StringRef(entry.Path).rtrim('/')));
    }
    std::error_code error;
    llvm::raw_fd_ostream file(arguments_.at(0), error);
    if (!error)
      file << json::Value(json::Object{{"library_folders", std::move(folders)},
                                       {"notes", std::move(notes_)},
                                       {"starts", std::move(starts_)},
                                       {"has_main", has_main_},
                                       {"allowances", std::move(allowances_)}});
  }

  bool HandleComment(Preprocessor& /*preprocessor*/, SourceRange range) override {
    const StringRef comment = Lexer::getSourceText(CharSourceRange::getCharRange(range), sources_,
                                                   compiler_.getLangOpts());
    StringRef words = comment.rsplit("kernelcheck: allow ").second;
    words.consume_back("*/");
    if (!words.empty()) allowances_.push_back(remark(range.getEnd(), words));
    return false;
  }

 private:
  // A path may hold bytes that are not UTF-8.
  static std::string bytes_of(StringRef text) { return llvm::toHex(text); }

  [[nodiscard]] json::Array remark(SourceLocation location, StringRef text) const {
    const PresumedLoc where = sources_.getPresumedLoc(location);
    return json::Array{bytes_of(where.getFilename()), where.getLine(), bytes_of(text)};
  }

  [[nodiscard]] bool holds(const char* rule) const { return llvm::is_contained(arguments_, rule); }
  [[nodiscard]] bool on_device() const { return compiler_.getLangOpts().CUDAIsDevice; }

  void read(Decl* declaration) {
    if (const FunctionDecl* const function = declaration->getAsFunction()) {
      has_main_ |= function->isMain();
      if (!sources_.isInSystemHeader(sources_.getExpansionLoc(function->getLocation())) &&
          is_start(*function))
        starts_.push_back(remark(function->getLocation(), call_of(*function)));
    }
    if (declaration->isTemplated() || declaration->isInvalidDecl() ||
        compiler_.getDiagnostics().hasErrorOccurred())
      return;
    if (auto* const function = dyn_cast<FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody() && function->getBody() != nullptr &&
          seen_.insert(function).second)
        read_function(function);
    } else if (auto* const variable = dyn_cast<VarDecl>(declaration)) {
      if (!seen_.insert(variable).second) return;
      marks_.name(variable);
      if (on_device()) Marks::keep(variable);
      count_constant(*variable);
      if (variable->isFileVarDecl() && variable->hasInit()) walk(variable->getInit(), nullptr);
    } else if (auto* const scope = dyn_cast<DeclContext>(declaration)) {
      for (Decl* const inner : scope->decls()) read(inner);
    }
  }

  void read_function(FunctionDecl* function) {
    for (ParmVarDecl* const parameter : function->parameters()) marks_.name(parameter);
    const bool in_kernel =
        is_written<CUDADeviceAttr>(*function) || function->hasAttr<CUDAGlobalAttr>();
    const FunctionDecl* const kernel_code = in_kernel && on_device() ? function : nullptr;
    if (auto* const constructor = dyn_cast<CXXConstructorDecl>(function)) {
      for (CXXCtorInitializer* const member : constructor->inits())
        walk(member->getInit(), kernel_code);
    }
    walk(function->getBody(), kernel_code);
  }

  // `kernel_code` is null where nvcc would take a call of a constexpr host function.
  void walk(Stmt* statement, const FunctionDecl* kernel_code) {
    if (statement == nullptr ||
        isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement) ||
        !seen_.insert(statement).second)
      return;
    if (auto* const lambda = dyn_cast<LambdaExpr>(statement);
        lambda != nullptr && lambda->isGenericLambda())
      return;
    if (auto* const member = dyn_cast<CXXDefaultInitExpr>(statement))
      return walk(member->getExpr(), kernel_code);
    if (auto* const declarations = dyn_cast<DeclStmt>(statement)) {
      for (Decl* const declaration : declarations->decls()) {
        read(declaration);
        if (auto* const variable = dyn_cast<VarDecl>(declaration);
            variable != nullptr && variable->isConstexpr())
          return;
      }
    }
    for (Stmt*& child : statement->children()) {
      const bool is_new = child != nullptr && seen_.count(child) == 0;
      walk(child, kernel_code);
      auto* const expression = dyn_cast_or_null<Expr>(child);
      if (is_new && expression != nullptr && on_device() && !expression->isInstantiationDependent())
        child = marks_.on_device(expression, statement);
    }
    if (auto* const call = dyn_cast<CallExpr>(statement);
        call != nullptr &&
        !sources_.isInSystemHeader(sources_.getExpansionLoc(call->getExprLoc()))) {
      if (!on_device()) marks_.on_host(call);
      note_refused(*call);
      if (kernel_code != nullptr && holds("strict")) note_constexpr(*call);
    }
  }

  template <typename Attribute>
  static bool is_written(const Decl& declaration) {
    return declaration.hasAttr<Attribute>() && !declaration.getAttr<Attribute>()->isImplicit();
  }

  // The platform's headers mark what nvcc lacks.
  void note_refused(const CallExpr& call) {
    const FunctionDecl* const callee = call.getDirectCallee();
    if (callee == nullptr) return;
    for (const DiagnoseIfAttr* const mark : callee->specific_attrs<DiagnoseIfAttr>()) {
      bool applies = false;
      if (mark->getCond()->EvaluateAsBooleanCondition(applies, compiler_.getASTContext()) &&
          applies)
        notes_.push_back(remark(call.getExprLoc(), mark->getMessage()));
    }
  }

  // Both vendors give the math library and a few helpers a device side.
  void note_constexpr(const CallExpr& call) {
    const FunctionDecl* const callee = call.getDirectCallee();
    if (callee == nullptr || !callee->isConstexpr() || callee->isDefaulted() ||
        callee->getBuiltinID() != 0)
      return;
    const auto* const method = dyn_cast<CXXMethodDecl>(callee);
    if (method != nullptr && method->getParent()->isLambda()) return;
    const StringRef header = sources_.getFilename(sources_.getExpansionLoc(callee->getLocation()));
    // Clang's wrappers give std::min and std::max a device side, which they lack under nvcc.
    if (is_written<CUDADeviceAttr>(*callee) && !header.ends_with("cuda_wrappers/algorithm")) return;
    if (header.starts_with(arguments_.at(1)) ||
        (callee->getEnclosingNamespaceContext()->isStdNamespace() &&
         llvm::is_contained({"cmath", "std_abs.h", "initializer_list"},
                            llvm::sys::path::filename(header)))) {
      return;
    }
    notes_.push_back(
        remark(call.getExprLoc(),
               callee->getQualifiedNameAsString() +
                   " is a constexpr host function: nvcc needs --expt-relaxed-constexpr"));
  }

  void count_constant(const VarDecl& variable) {
    constexpr unsigned most = 64 * 1024;
    if (!holds("nvidia") || !is_written<CUDAConstantAttr>(variable) ||
        variable.isThisDeclarationADefinition() == VarDecl::DeclarationOnly)
      return;
    constant_bytes_ += static_cast<unsigned>(
        compiler_.getASTContext().getTypeSizeInChars(variable.getType()).getQuantity());
    if (constant_bytes_ <= most) return;
    DiagnosticsEngine& diagnostics = compiler_.getDiagnostics();
    diagnostics.Report(
        variable.getLocation(),
        diagnostics.getCustomDiagID(
            DiagnosticsEngine::Error,
            "this file has at least %0 bytes of constant memory, and NVIDIA's GPUs have %1"))
        << constant_bytes_ << most;
  }

  CompilerInstance& compiler_;
  const SourceManager& sources_;
  Marks marks_;
  std::vector<std::string> arguments_;
  llvm::DenseSet<const void*> seen_;
  json::Array notes_, allowances_, starts_;
  bool has_main_ = false;
  unsigned constant_bytes_ = 0;
};

// The header that an #include names is looked up just before it is read.
struct Headers : PPCallbacks {
  explicit Headers(CompilerInstance& its_compiler) : compiler(its_compiler) {}
  void InclusionDirective(SourceLocation /*hash*/, const Token& /*include*/, StringRef /*name*/,
                          bool /*angled*/, CharSourceRange /*range*/, OptionalFileEntryRef file,
                          StringRef /*folder*/, StringRef /*path*/, const Module* /*module*/,
#if LLVM_VERSION_MAJOR > 18
                          bool /*imported*/,
#endif
                          SrcMgr::CharacteristicKind kind) override {
    if (file && kind == SrcMgr::C_User && seen.insert(*file).second)
      respell(*file, compiler.getSourceManager(), compiler.getLangOpts());
  }
  CompilerInstance& compiler;
  llvm::DenseSet<const FileEntry*> seen;
};

class Plugin : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef /*file*/) override {
    SourceManager& sources = compiler.getSourceManager();
    if (compiler.getLangOpts().CUDA) {
      respell(*sources.getFileEntryRefForID(sources.getMainFileID()), sources,
              compiler.getLangOpts());
      compiler.getPreprocessor().addPPCallbacks(std::make_unique<Headers>(compiler));
    }
    return std::make_unique<Reader>(compiler, arguments_);
  }
  bool ParseArgs(const CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& arguments) override {
    arguments_ = arguments;
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }

  std::vector<std::string> arguments_;
};

const FrontendPluginRegistry::Add<Plugin> registration("kernelcheck",
                                                       "marks a program for the checker");

}  // namespace
}  // namespace lower::source
