/** The rule and its effect. */
export function Write() {
  return (
    <div class="page">
      <h1>Rule</h1>
    </div>
  );
}
