/** The tutorial and the cookbook. */
export function Learn() {
  return (
    <div class="page">
      <h1>Learn</h1>
    </div>
  );
}
